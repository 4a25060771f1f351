import type { LucideIcon } from 'lucide-react'
import { Switch as RadixSwitch } from 'radix-ui'
import { type ComponentProps, type ReactNode, useId } from 'react'
import { Named } from './agent-name'
import './controls.css'

interface FieldProps {
  label: string
  /** The label is then only for screen readers, as in a toolbar. */
  hideLabel?: boolean
  hint?: ReactNode
  error?: string
}

interface ControlProps {
  id: string
  'aria-invalid': boolean
  'aria-describedby': string | undefined
}

function Field(props: FieldProps & { className?: string; control: (props: ControlProps) => ReactNode }): ReactNode {
  const id = useId()
  const note = props.error ?? props.hint
  const invalid = props.error !== undefined
  return (
    <div className={`field ${props.className ?? ''}`}>
      <label htmlFor={id} className={props.hideLabel ? 'visually-hidden' : undefined}>
        <Named text={props.label} />
      </label>
      {props.control({ id, 'aria-invalid': invalid, 'aria-describedby': note ? `${id}-note` : undefined })}
      {note && (
        <p id={`${id}-note`} className="field-note" data-tone={invalid ? 'danger' : 'neutral'}>
          {note}
        </p>
      )}
    </div>
  )
}

type TextProps<Tag extends 'input' | 'textarea'> = FieldProps &
  Omit<ComponentProps<Tag>, 'onChange'> & { value: string; onChange: (value: string) => void; mono?: boolean }

export function TextField(props: TextProps<'input'> & { icon?: LucideIcon }): ReactNode {
  const { label, hideLabel, hint, error, className, icon: Icon, mono, onChange, ...rest } = props
  const control = (ids: ControlProps): ReactNode => (
    <div className="input-frame">
      {Icon && <Icon />}
      <input
        className={`input ${mono ? 'mono' : ''}`}
        spellCheck={false}
        autoComplete="off"
        onChange={(event) => onChange(event.target.value)}
        {...ids}
        {...rest}
      />
    </div>
  )
  return <Field {...{ label, hideLabel, hint, error, className, control }} />
}

export function TextArea(props: TextProps<'textarea'>): ReactNode {
  const { label, hideLabel, hint, error, className, mono, onChange, ...rest } = props
  const control = (ids: ControlProps): ReactNode => (
    <textarea
      className={`input ${mono ? 'mono' : ''}`}
      rows={3}
      spellCheck={false}
      onChange={(event) => onChange(event.target.value)}
      {...ids}
      {...rest}
    />
  )
  return <Field {...{ label, hideLabel, hint, error, className, control }} />
}

interface Choice<Value, Options> {
  value: Value
  options: Options
  onChange: (value: Value) => void
}

type SelectProps<Value> = FieldProps & Choice<Value, readonly { value: Value; label: string }[]>

export function Select<Value extends string>({ value, options, onChange, ...field }: SelectProps<Value>): ReactNode {
  const control = (ids: ControlProps): ReactNode => (
    <select
      className="input"
      value={value}
      onChange={(event) => onChange(options[event.target.selectedIndex]?.value ?? value)}
      {...ids}
    >
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          <Named text={option.label} />
        </option>
      ))}
    </select>
  )
  return <Field {...field} control={control} />
}

/** A choice among two to five things, all in sight. `options` has the label of each value. */
export function Segmented<Value extends string>(
  props: Choice<Value, Record<Value, string>> & { label: string },
): ReactNode {
  const values = Object.keys(props.options).filter((key): key is Value => key in props.options)
  return (
    <div className="segmented" role="group" aria-label={props.label}>
      {values.map((value) => (
        <button key={value} type="button" aria-pressed={value === props.value} onClick={() => props.onChange(value)}>
          <Named text={props.options[value]} />
        </button>
      ))}
    </div>
  )
}

export function Switch(props: { label: string; checked: boolean; onChange: (checked: boolean) => void }): ReactNode {
  const id = useId()
  return (
    <span className="switch">
      <RadixSwitch.Root id={id} checked={props.checked} onCheckedChange={props.onChange}>
        <RadixSwitch.Thumb />
      </RadixSwitch.Root>
      <label htmlFor={id}>{props.label}</label>
    </span>
  )
}

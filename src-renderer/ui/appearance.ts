import type { Theme } from '@shared/desktop'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'

interface Appearance {
  theme: Theme
  /** What `theme` comes to now. */
  dark: boolean
  /** Large type, for an audience. The choice is not remembered. */
  largeType: boolean
  diffLayout: 'unified' | 'split'
}

const LARGE_TYPE_SCALE = 1.2
const systemDark = matchMedia('(prefers-color-scheme: dark)')

export const useAppearance = create<Appearance>()(
  persist((): Appearance => ({ theme: 'system', dark: false, largeType: false, diffLayout: 'unified' }), {
    name: 'swarmdeck.appearance',
    partialize: ({ theme, diffLayout }) => ({ theme, diffLayout }),
  }),
)

/** What a size in pixels must be multiplied by to keep up with the type. */
export function useScale(): number {
  return useAppearance((state) => (state.largeType ? LARGE_TYPE_SCALE : 1))
}

function apply(): void {
  const { theme, largeType, dark: wasDark } = useAppearance.getState()
  const dark = theme === 'system' ? systemDark.matches : theme === 'dark'
  document.documentElement.dataset.theme = dark ? 'dark' : 'light'
  document.documentElement.style.fontSize = `${16 * (largeType ? LARGE_TYPE_SCALE : 1)}px`
  if (dark !== wasDark) useAppearance.setState({ dark })
}

useAppearance.subscribe(apply)
systemDark.addEventListener('change', apply)
apply()

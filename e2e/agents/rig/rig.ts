import fs from 'node:fs'
import path from 'node:path'
import { WebSocket } from 'ws'
import { OperatorClient } from '@shared/api/client'
import { openWebSocket } from '@shared/api/web-socket'
import { assertSealed } from '../../../resources/setup/sealed.mjs'
import { addressFile, stateDirOf } from '../../../src-main/base/workspace/state-folder'
import { TestAgent } from '../../../src-main/testing/agent'
import { type TestRepo, writeFiles } from '../../../src-main/testing/repo'
import type { Box } from '../../fixtures/box'
import { ModelServer } from '../model/server'
import { Agent } from './agent'
import { HOMES, type Program } from './homes'

interface LaunchOptions {
  /** As an automation's run. It needs `automations: true` in the settings. */
  unattended?: boolean
  /** Default: the program under test. */
  program?: Program
}

/** The built host on one repository, and the scripted model for the agent programs that the host launches. */
export class Rig {
  readonly agents: Agent[] = []
  readonly models = new ModelServer()
  operator!: OperatorClient
  #host!: Awaited<ReturnType<Box['serve']>>

  constructor(
    readonly box: Box,
    readonly repo: TestRepo,
    readonly program: Program,
  ) {}

  async start(settings: string) {
    assertSealed()
    const address = await this.models.listen()
    this.box.atEnd(() => this.models.close())
    for (const { env, files } of Object.values(HOMES).map((home) => home(address))) {
      Object.assign(process.env, env)
      writeFiles(this.box.home, files)
    }
    // A login shell would go back to the system's PATH.
    writeFiles(this.box.home, { '.profile': 'PATH="$SEALED_PATH"\n' })
    process.env.TMPDIR = path.join(this.box.root, 'tmp')
    fs.mkdirSync(process.env.TMPDIR)

    this.repo.commit({ 'swarmdeck.yaml': settings })
    await this.#serve()
    await this.operator.request('settings.trust', {})
  }

  /** SIGKILL is a crash. */
  async restart(signal: NodeJS.Signals = 'SIGTERM') {
    await this.#host.end(signal)
    await this.#serve()
  }

  /** Returns once the launch is listed, which is before its program has started. */
  async launch(task: string, { unattended = false, program = this.program }: LaunchOptions = {}) {
    const script = this.models.newScript()
    const marked = `${task}\n\n${script.mark}`
    const launch = await (unattended ? this.#runAutomation(program, marked) : this.#queue(program, marked))
    const agent = new Agent(program, launch, script, this)
    this.agents.push(agent)
    return agent
  }

  /** Queues an unattended task. `agent` resolves once a program has been started for it. */
  async addTask(task_key: string, text: string, program: Program, after: string[] = []) {
    const script = this.models.newScript()
    const request = { launcher: program, task: `${text}\n\n${script.mark}`, task_key, after, unattended: true }
    await this.operator.request('tasks.add', { tasks: [request] })
    const show = () => this.operator.request('tasks.show', { task: task_key })
    const agent = async () => {
      await script.asked()
      const started = new Agent(program, (await show()).launch!, script, this)
      this.agents.push(started)
      return started
    }
    return { show, agent }
  }

  /** A plain MCP client, for the other side of a conflict, a claim or a message. It starts much sooner than a program. */
  async peer(name: string) {
    const [credential] = await this.operator.request('agents.add', { names: [name] })
    const peer = new TestAgent(name, credential!.token)
    await peer.connect(this.#host.mcp_url)
    this.box.atEnd(() => peer.client.close())
    return peer
  }

  async #serve() {
    this.#host = await this.box.serve(this.repo.dir)
    const { origin, token } = addressFile.read(stateDirOf(this.repo.dir))!
    const operator = new OperatorClient(await openWebSocket(origin, token, (url, names) => new WebSocket(url, names)))
    this.box.atEnd(() => operator.close())
    this.operator = operator
  }

  async #queue(launcher: Program, task: string) {
    const [added] = await this.operator.request('launches.add', { requests: [{ launcher, task }] })
    return added!.launch
  }

  async #runAutomation(launcher: Program, prompt: string) {
    const never = { interval: 10, intervalUnit: 'yearly' } as const
    const { automationId } = await this.operator.request('automations.create', { launcher, prompt, ...never })
    return (await this.operator.request('automations.run', { automationId })).launch
  }
}

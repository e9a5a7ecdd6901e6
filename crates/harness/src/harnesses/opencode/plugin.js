// OpenCode has plugins in place of hooks. This one passes its events to wb's hooks, in Claude Code's dialect.

import { spawnSync } from "node:child_process";

/**
 * @typedef {{event: string, matcher: string | null, command: string, timeout: number}} Hook
 * @typedef {{tool_name: string, tool_input: unknown}} Call
 * @typedef {{id: string, type: string, text?: string, synthetic?: boolean, [more: string]: unknown}} Part
 * @typedef {{sessionID: string, agent?: string, model?: unknown}} Sender
 * @typedef {{sessionID: string, callID: string, tool: string}} ToolInput
 *
 * @typedef {object} Reply
 * @property {string} [decision]
 * @property {string} [reason]
 * @property {string} [systemMessage]
 * @property {{additionalContext?: string, permissionDecisionReason?: string, updatedInput?: object}} [hookSpecificOutput]
 *
 * @typedef {object} Turn
 * @property {Sender} sender
 * @property {Map<string, Call>} calls The calls that have not ended, and the requests to allow them, by their ids.
 * @property {string} [reply]
 * @property {{name: string, data?: {message?: string}}} [error]
 *
 * @typedef {object} Session
 * @property {string} root The session that the user sees. For a subagent it is not its own.
 * @property {string} [agent]
 * @property {Turn} [turn]
 *
 * @typedef {object} Client
 * @property {{get(request: object): Promise<{data?: {parentID?: string}}>, promptAsync(request: object): Promise<unknown>}} session
 * @property {{showToast(request: object): Promise<unknown>}} tui
 */

/** @type {Hook[]} */
const HOOKS = [];

/**
 * Waiting for each hook keeps the events in order, and loses none when OpenCode exits.
 * @param {Hook} hook
 * @param {object} payload
 * @returns {Reply}
 */
function run(hook, payload) {
  const input = JSON.stringify(payload);
  const { stdout } = spawnSync(hook.command, { shell: true, input, encoding: "utf8", timeout: hook.timeout * 1000 });
  try {
    return JSON.parse(stdout) ?? {};
  } catch {
    return {};
  }
}

/** @param {{client: Client, directory: string}} context */
export const WbPlugin = async ({ client, directory }) => {
  /** @type {Map<string, Session>} */
  const sessions = new Map();

  /**
   * @param {Session} session
   * @param {string} event
   * @param {Record<string, unknown>} fields
   */
  function tell(session, event, fields = {}) {
    const ids = { session_id: session.root, agent_id: session.agent };
    const payload = { hook_event_name: event, ...ids, cwd: directory, ...fields };
    /** @param {Hook} hook */
    const matches = (hook) => hook.matcher === null || new RegExp(`^${hook.matcher}$`).test(String(fields.tool_name));
    return HOOKS.filter((hook) => hook.event === event && matches(hook)).map((hook) => run(hook, payload));
  }

  /**
   * No event tells that a session was resumed, so each starts when it is first heard of.
   * @param {string} id
   * @returns {Promise<Session>}
   */
  async function open(id) {
    const known = sessions.get(id);
    if (known) return known;
    const found = await client.session.get({ path: { id } }).catch(() => undefined);
    const parent = found?.data?.parentID;
    const session = parent ? { root: (await open(parent)).root, agent: id } : { root: id };
    sessions.set(id, session);
    for (const { systemMessage: message } of parent ? [] : tell(session, "SessionStart", { source: "startup" })) {
      if (message) client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => undefined);
    }
    return session;
  }

  /**
   * @param {Session} session
   * @param {Turn} turn
   */
  async function endTurn(session, { sender, reply, error }) {
    session.turn = undefined;
    if (error?.name === "MessageAbortedError") {
      tell(session, "Interrupt");
    } else if (error) {
      tell(session, "StopFailure", { error: error.name, last_assistant_message: error.data?.message });
    } else if (session.agent) {
      tell(session, "SubagentStop");
    } else {
      const demand = tell(session, "Stop", { last_assistant_message: reply }).find((one) => one.decision === "block");
      if (!demand) return;
      const parts = [{ type: "text", text: demand.reason, synthetic: true }];
      const body = { agent: sender.agent, model: sender.model, parts };
      await client.session.promptAsync({ path: { id: session.root }, body }).catch(() => undefined);
    }
  }

  /**
   * @param {Session} session
   * @param {Turn} turn
   * @param {string} event
   * @param {string} id
   */
  function settle(session, turn, event, id) {
    const call = turn.calls.get(id);
    if (call) tell(session, event, call);
    turn.calls.delete(id);
  }

  return {
    /**
     * @param {Sender} sender
     * @param {{message: {id: string}, parts: Part[]}} output
     */
    async "chat.message"(sender, { message, parts }) {
      const session = await open(sender.sessionID);
      session.turn = { sender, calls: session.turn?.calls ?? new Map() };
      const typed = parts.filter((part) => !part.synthetic);
      const texts = typed.filter((part) => part.type === "text").map((part) => part.text);
      const prompt = typed.length > 0 ? texts.join("\n") : "<hook_prompt/>";
      for (const reply of tell(session, "UserPromptSubmit", { prompt })) {
        const text = reply.hookSpecificOutput?.additionalContext;
        // Parts are ordered by their ids.
        const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}wb`;
        if (text) parts.push({ id, sessionID: sender.sessionID, messageID: message.id, type: "text", text, synthetic: true });
      }
    },

    /**
     * @param {ToolInput} input
     * @param {{args: object}} output
     */
    async "tool.execute.before"({ sessionID, callID, tool }, { args }) {
      const session = await open(sessionID);
      const call = { tool_name: tool, tool_input: args };
      session.turn ??= { sender: { sessionID }, calls: new Map() };
      session.turn.calls.set(callID, call);
      for (const { hookSpecificOutput: verdict } of tell(session, "PreToolUse", call)) {
        if (verdict?.permissionDecisionReason) throw new Error(verdict.permissionDecisionReason);
        Object.assign(args, verdict?.updatedInput);
      }
    },

    /** @param {{event: {type: string, properties: Record<string, any>}}} input */
    async event({ event: { type, properties } }) {
      if (type === "session.compacted") {
        tell(await open(properties.sessionID), "SessionStart", { source: "compact" });
        return;
      }
      const { part } = properties;
      const session = sessions.get(properties.sessionID ?? part?.sessionID);
      const turn = session?.turn;
      if (!session || !turn) return;
      if (type === "permission.asked") {
        const described = { tool_name: properties.permission, tool_input: properties.metadata };
        const call = turn.calls.get(properties.tool?.callID) ?? described;
        turn.calls.set(properties.id, call);
        tell(session, "PermissionRequest", call);
      } else if (type === "permission.replied") {
        settle(session, turn, "PermissionReplied", properties.requestID);
      } else if (type === "message.part.updated" && part.type === "tool") {
        if (part.state.status === "completed") settle(session, turn, "PostToolUse", part.callID);
        if (part.state.status === "error") settle(session, turn, "PostToolUseFailure", part.callID);
      } else if (type === "message.part.updated" && part.type === "text" && part.time?.end) {
        // After some errors, such as a full context, the turn goes on.
        turn.reply = part.text;
        if (turn.error?.name !== "MessageAbortedError") turn.error = undefined;
      } else if (type === "session.error") {
        turn.error = properties.error;
      } else if (type === "session.idle") {
        await endTurn(session, turn);
      }
    },

    async dispose() {
      for (const session of sessions.values()) {
        if (!session.agent) tell(session, "SessionEnd", { reason: "exit" });
      }
      sessions.clear();
    },
  };
};

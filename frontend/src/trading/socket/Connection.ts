import ReconnectingSocket from "partysocket/ws";
import { setServerTime } from "../../shared/clock";
import { refusalInWords, t } from "../../shared/language";
import {
  type ClientMessage,
  type Instruction,
  type OrderChannel,
  type Quote,
  type Receipt,
  Refusal,
  type Request,
  type SentInstruction,
  type ServerMessage,
  UNREAD,
} from "./frames";
import { BEFORE_CONNECTING, type LiveState, nextLiveState } from "./liveState";
import { recaller } from "./recall";
import { unconfirmed } from "./unconfirmed";

const SIGNED_OUT = 4401;
// Two missed heartbeats: a sleeping laptop or a proxy can end a connection without a word.
const SILENCE_MS = 12_000;
// Someone who has asked for something is told much sooner that nothing is coming back.
const DOUBT_MS = 3000;

type Handlers = {
  onFrame(frame: ServerMessage): void;
  onRefused(): void;
  /** An instruction that an earlier page never saw answered is being sent again. */
  onRecovered(instruction: Instruction, reply: Promise<Receipt>): void;
};
type Waiting = { message: ClientMessage; resolve(reply: ServerMessage): void; reject(error: Error): void };

const isInstruction = (message: ClientMessage): message is SentInstruction =>
  message.type !== "quote" && message.type !== "watch";

/**
 * One participant's socket, and the state that its frames add up to.
 *
 * An instruction stays in `waiting` until its reply comes, and is sent again, unchanged, after every reconnect
 * or reload. Its id keeps the server from applying it twice, and its expiry from applying it late.
 */
export class Connection implements OrderChannel {
  live: LiveState = BEFORE_CONNECTING;
  private readonly socket: ReconnectingSocket;
  private readonly waiting = new Map<string, Waiting>();
  private readonly listeners = new Set<() => void>();
  private readonly stored: ReturnType<typeof unconfirmed>;
  readonly recall: (marketId: string) => void;
  private watchdog?: number;
  private doubt?: number;
  private handlers?: Handlers;

  constructor(studyId: string, participantId: string) {
    this.stored = unconfirmed(participantId);
    this.recall = recaller(participantId, (found) => {
      // Whatever the socket has said meanwhile is as new.
      const markets = found.filter(({ market_id }) => !this.live.markets.has(market_id));
      if (markets.length) this.publish(nextLiveState(this.live, { type: "markets", markets }));
    });
    const origin = location.origin.replace(/^http/, "ws");
    const url = `${origin}/api/v1/studies/${studyId}/ws?participant=${participantId}`;
    this.socket = new ReconnectingSocket(url, [], {
      startClosed: true,
      maxEnqueuedMessages: 0,
      // Spread out, so that a crowd does not return to a restarted server in one instant.
      minReconnectionDelay: 300 + Math.random() * 700,
      maxReconnectionDelay: 3000,
      connectionTimeout: 10_000,
    });
    this.socket.onopen = () => this.expectFrame();
    this.socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.socket.onclose = ({ code }) => this.dropped(code);
  }

  /** Connects, and returns the function that disconnects. */
  open(handlers: Handlers) {
    this.handlers = handlers;
    for (const instruction of this.stored.all()) {
      if (!this.waiting.has(instruction.id))
        handlers.onRecovered(instruction, this.replyTo(instruction) as Promise<Receipt>);
    }
    this.socket.reconnect();
    return () => {
      this.socket.close();
      this.stopTimers();
    };
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  quote(request: Request<"quote">) {
    return this.ask(request) as Promise<Quote>;
  }

  instruct(instruction: Instruction) {
    return this.ask(instruction) as Promise<Receipt>;
  }

  /** The market's history arrives as `live.history`. */
  watch(marketId: string) {
    return this.ask({ type: "watch", market_id: marketId });
  }

  private async ask(request: Request<ClientMessage["type"]>) {
    if (this.live.connection !== "online") throw new Refusal("offline", t("You are offline."));
    // `crypto.randomUUID` is missing over plain HTTP.
    const message = { ...request, id: crypto.getRandomValues(new Uint32Array(3)).join("-") };
    if (isInstruction(message)) this.stored.add(message);
    this.send(message);
    this.doubt ??= window.setTimeout(() => this.publish({ ...this.live, silent: true }), DOUBT_MS);
    return this.replyTo(message);
  }

  private replyTo(message: ClientMessage) {
    return new Promise<ServerMessage>((resolve, reject) => {
      this.waiting.set(message.id, { message, resolve, reject });
    });
  }

  private receive(frame: ServerMessage) {
    this.expectFrame();
    if ("server_time_ms" in frame) setServerTime(frame.server_time_ms);
    if (frame.type === "snapshot" && this.live.connection !== "online") {
      for (const { message } of this.waiting.values()) this.send(message);
    }
    this.publish(nextLiveState(this.live.silent ? { ...this.live, silent: false } : this.live, frame));
    if ("id" in frame && frame.id) this.settle(frame.id, frame);
    this.handlers?.onFrame(frame);
  }

  private settle(id: string, frame: ServerMessage) {
    const request = this.waiting.get(id);
    if (!request) return;
    // A resent instruction that the server was too busy to read may have been applied the first time.
    if (frame.type === "refusal" && UNREAD.includes(frame.code) && isInstruction(request.message)) {
      setTimeout(() => this.waiting.has(id) && this.send(request.message), 500 + Math.random() * 500);
      return;
    }
    this.waiting.delete(id);
    if (isInstruction(request.message)) this.stored.remove(id);
    if (frame.type === "refusal") request.reject(new Refusal(frame.code, refusalInWords(frame)));
    else request.resolve(frame);
  }

  private send(message: ClientMessage) {
    this.socket.send(JSON.stringify(message));
  }

  private stopTimers() {
    clearTimeout(this.watchdog);
    clearTimeout(this.doubt);
    this.doubt = undefined;
  }

  private expectFrame() {
    this.stopTimers();
    this.watchdog = window.setTimeout(() => this.socket.reconnect(), SILENCE_MS);
  }

  private dropped(code: number) {
    this.stopTimers();
    if (this.live.connection === "refused") return;
    this.publish({ ...this.live, connection: code === SIGNED_OUT ? "refused" : "offline" });
    if (code === SIGNED_OUT) {
      this.socket.close();
      this.handlers?.onRefused();
    }
    // Whoever wanted a quote or a history asks afresh once online.
    for (const [id, { message }] of this.waiting) {
      if (!isInstruction(message)) this.waiting.delete(id);
    }
  }

  private publish(live: LiveState) {
    if (live === this.live) return;
    this.live = live;
    for (const listener of this.listeners) listener();
  }
}

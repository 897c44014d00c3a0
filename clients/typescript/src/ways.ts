// Which node of a cluster a call goes to: the namespace's owner if it can be reached, or else one that was given.
import { Pool } from "undici";

const BODY_TIMEOUT_MS = 30_000;
const LOOK_MS = 1000;
const PROBE_MS = 1500;
/** An owner that could not be used is tried again after this long. */
const SHUNNED_MS = 60_000;

type Authorities = string | Buffer | undefined;

/** One node, and the connections to it. */
export class Way {
  readonly origin: string;
  readonly prefix: string;
  pool: Pool;
  /** The calls that wait for its answer. */
  underWay = 0;
  /** It has answered since the last look. */
  wasHeard = true;
  /** Looks in a row at which it was silent. */
  misses = 0;

  constructor(
    address: string,
    private readonly ca: Authorities,
  ) {
    if (!isUrl(address)) {
      throw new TypeError(`The server's URL must be like http://127.0.0.1:8080, not ${JSON.stringify(address)}`);
    }
    const url = new URL(address);
    this.origin = url.origin;
    this.prefix = url.pathname.replace(/\/$/, "");
    this.pool = this.#connect();
  }

  #connect(): Pool {
    return new Pool(this.origin, { bodyTimeout: BODY_TIMEOUT_MS, connect: { ca: this.ca } });
  }

  /** The node's id, or undefined if nothing answers. It sends no token. */
  async probe(): Promise<string | undefined> {
    const pool = this.#connect();
    // A request's own signal does not end an attempt to connect.
    const timer = setTimeout(() => pool.destroy(), PROBE_MS);
    try {
      const { headers } = await pool.request({ method: "GET", path: `${this.prefix}/healthz` });
      return `${headers["weirgate-node"]}`;
    } catch {
      return undefined;
    } finally {
      clearTimeout(timer);
      await pool.destroy();
    }
  }

  /** Fails every call that is under way. */
  cut(): void {
    void this.pool.destroy(new Error("it has fallen silent"));
    this.pool = this.#connect();
  }
}

function isUrl(address: string): boolean {
  return /^https?:\/\//i.test(address) && URL.canParse(address);
}

export class Ways {
  readonly #given: Way[];
  /** Those that nodes have named, by URL. */
  readonly #learnt = new Map<string, Way>();
  readonly #direct: boolean;
  readonly #ca: Authorities;
  #turn = 0;
  #owner: Way | undefined;
  /** The last hint that was followed up, and until when it is not followed up again. */
  #hint = { text: "", until: 0 };
  #watch: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(addresses: string | string[], direct: boolean, ca: Authorities) {
    const all = typeof addresses === "string" ? addresses.split(",") : addresses;
    this.#given = (all.length > 0 ? all : [""]).map((address) => new Way(address.trim(), ca));
    this.#direct = direct;
    this.#ca = ca;
    if (this.#given.length > 1) this.#startWatch();
  }

  pick(): Way {
    return this.#owner ?? this.#current();
  }

  #current(): Way {
    return this.#given[this.#turn] as Way;
  }

  /** The next call goes another way, if there is one. */
  failed(way: Way): void {
    if (way === this.#owner) {
      this.#owner = undefined;
      this.#hint.until = 0;
    }
    if (way.origin === this.#current().origin) this.#turn = (this.#turn + 1) % this.#given.length;
  }

  /** For an owner that does not know the token. False if this way is one that was given. */
  shun(way: Way): boolean {
    if (this.#given.includes(way)) return false;
    if (way === this.#owner) this.#owner = undefined;
    this.#hint.until = performance.now() + SHUNNED_MS;
    return true;
  }

  /** `text` is the header of a forwarded answer. No call waits for the probe, or goes there unless the right node answers. */
  learn(text: string, from: Way): void {
    if (!this.#direct || this.#isClosed || (text === this.#hint.text && performance.now() < this.#hint.until)) return;
    const hint = { text, until: performance.now() + SHUNNED_MS };
    this.#hint = hint;
    const [id, address = ""] = text.split(" ");
    if (!isUrl(address) || (from.origin.startsWith("https:") && !address.startsWith("https:"))) return;
    const way = this.#learnt.get(address) ?? new Way(address, this.#ca);
    this.#learnt.set(address, way);
    void way.probe().then((answered) => {
      if (answered !== id || this.#hint !== hint || this.#isClosed) return;
      this.#owner = way;
      this.#startWatch();
    });
  }

  /** A node that is frozen or cut off closes no connection, so calls would wait for their timeouts. */
  #startWatch(): void {
    const look = async (way: Way): Promise<void> => {
      const isSilent = way.underWay > 0 && !way.wasHeard;
      way.wasHeard = false;
      // Twice, since a busy event loop can make one probe time out.
      way.misses = isSilent && (await way.probe()) === undefined ? way.misses + 1 : 0;
      if (way.misses < 2 || this.#isClosed) return;
      way.misses = 0;
      way.cut();
    };
    this.#watch ??= setInterval(() => this.#all().forEach(look), LOOK_MS).unref();
  }

  #all(): Way[] {
    return [...this.#given, ...this.#learnt.values()];
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#watch);
    await Promise.all(this.#all().map((way) => way.pool.close()));
  }
}

// delay-proxy.ts PORT TARGET_PORT MILLISECONDS: forwards on loopback, and holds back what flows to the target.
import { connect, createServer } from "node:net";

const [port, targetPort, delayMs] = process.argv.slice(2).map(Number);

createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
  const target = connect({ host: "127.0.0.1", port: targetPort, noDelay: true });
  const held: { due: number; chunk: Buffer | null }[] = [];

  // Timers may fire up to a millisecond early, so the clock decides.
  function release(): void {
    while (held.length > 0 && held[0].due <= performance.now()) {
      const chunk = held.shift()?.chunk;
      if (chunk) target.write(chunk);
      else target.end();
    }
    if (held.length > 0) setTimeout(release, held[0].due - performance.now());
  }

  function hold(chunk: Buffer | null): void {
    if (held.push({ due: performance.now() + delayMs, chunk }) === 1) setTimeout(release, delayMs);
  }

  client.on("data", hold).on("end", () => hold(null));
  client.on("error", () => target.destroy());
  target.on("error", () => client.destroy()).pipe(client);
}).listen(port, "127.0.0.1");

const blockLength = 1 << 20;
const maxBytesPerCodeUnit = 3;
const maxDigitCount = 10;
const zeroCharCode = 48;

/**
 * Encodes strings into blocks of UTF-8. Each block has its own buffer, so that sending it to a thread copies nothing
 * else.
 */
export class Utf8BlockWriter {
  private readonly scratch = Buffer.allocUnsafeSlow(blockLength);
  private length = 0;
  private blocks: Uint8Array<ArrayBuffer>[] = [];

  write(text: string): void {
    const maxByteCount = maxBytesPerCodeUnit * text.length;
    if (this.length + maxByteCount > blockLength) this.endBlock();
    if (maxByteCount > blockLength) this.blocks.push(new TextEncoder().encode(text));
    else this.length += this.scratch.write(text, this.length);
  }

  writeBytes(bytes: Uint8Array): void {
    if (this.length + bytes.length > blockLength) this.endBlock();
    if (bytes.length > blockLength) this.blocks.push(new Uint8Array(bytes));
    else {
      this.scratch.set(bytes, this.length);
      this.length += bytes.length;
    }
  }

  writeByte(byte: number): void {
    if (this.length === blockLength) this.endBlock();
    this.scratch[this.length++] = byte;
  }

  /** Writes an integer from 0 to 2³¹ in decimal. */
  writeInteger(value: number): void {
    if (this.length + maxDigitCount > blockLength) this.endBlock();
    for (let quotient = value; quotient >= 10; quotient = (quotient / 10) | 0) this.length++;
    let offset = this.length++;
    let quotient = value;
    do {
      this.scratch[offset--] = zeroCharCode + (quotient % 10);
      quotient = (quotient / 10) | 0;
    } while (quotient > 0);
  }

  /** Returns the blocks written since the previous call. */
  takeBlocks(): Uint8Array<ArrayBuffer>[] {
    this.endBlock();
    const { blocks } = this;
    this.blocks = [];
    return blocks;
  }

  private endBlock(): void {
    if (this.length > 0) this.blocks.push(new Uint8Array(this.scratch.subarray(0, this.length)));
    this.length = 0;
  }
}

package io.ibemu.hfi1;

import io.ibemu.hfi1.PioAllocation.ContextType;
import io.ibemu.hfi1.PioAllocation.Driver;
import java.util.OptionalInt;

/**
 * How Linux divides PIO memory since the patch: some types of context have a fixed size, and the others share the rest evenly.
 * A {@link PioAllocation} can extend it, and override the rule that it would change.
 */
public class LinuxPioDivision implements PioAllocation.Division {
    private static final int BLOCK_BYTES = 64;
    private static final int ACK_CREDITS = 32;

    /** A small context holds three of its largest packets, each with an allowance for headers. */
    private static final int BUFFERED_PACKETS = 3;

    private static final int HEADER_ALLOWANCE_BYTES = 128;
    private static final int MOST_SIZING_BYTES = 4096;
    private static final int VL15_MTU_BYTES = 2048;

    private final Driver driver;

    public LinuxPioDivision(Driver driver) {
        this.driver = driver;
    }

    @Override
    public int credits(ContextType type, int index) {
        return fixedCredits(type).orElseGet(this::share);
    }

    @Override
    public int returnThreshold(ContextType type, int index, int mtuBytes) {
        int credits = credits(type, index);
        return switch (type) {
            case KERNEL, VL15 -> {
                int packetBlocks = (mtuBytes + driver.headerBytes() + BLOCK_BYTES - 1) / BLOCK_BYTES;
                yield Math.max(1, Math.min(credits - packetBlocks, credits * kernelReturnPercent() / 100));
            }
            case ACK -> credits / 2;
            case USER, NETDEV -> credits * driver.userReturnPercent() / 100;
        };
    }

    /** The size of each context of a type, or nothing if they share the rest. */
    protected OptionalInt fixedCredits(ContextType type) {
        return switch (type) {
            case KERNEL ->
                driver.hasSdma()
                        ? buffering(Math.min(driver.pioThresholdBytes(), MOST_SIZING_BYTES))
                        : OptionalInt.empty();
            case VL15 -> buffering(VL15_MTU_BYTES);
            case ACK -> OptionalInt.of(ACK_CREDITS);
            case USER, NETDEV -> OptionalInt.empty();
        };
    }

    /** The threshold of a kernel or VL15 context leaves room for one packet, and is at most this part of its credits. */
    protected int kernelReturnPercent() {
        return 50;
    }

    private int share() {
        int blocksLeft = driver.blocks();
        int sharers = 0;
        for (ContextType type : ContextType.values()) {
            OptionalInt fixed = fixedCredits(type);
            blocksLeft -= driver.contexts(type) * fixed.orElse(0);
            sharers += fixed.isEmpty() ? driver.contexts(type) : 0;
        }
        return sharers == 0 ? 0 : Math.min(Driver.MOST_CREDITS, blocksLeft / sharers);
    }

    private static OptionalInt buffering(int payloadBytes) {
        return OptionalInt.of(BUFFERED_PACKETS * (payloadBytes + HEADER_ALLOWANCE_BYTES) / BLOCK_BYTES);
    }
}

package io.ibemu.hfi1.internal.user;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.core.kapi.packet.Opcode;
import io.ibemu.core.kapi.packet.Packet;
import io.ibemu.hfi1.BalancedSelection;
import io.ibemu.hfi1.BalancedSelection.Engine;
import io.ibemu.hfi1.internal.config.Costs;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.driver.SdmaEngine;
import io.ibemu.hfi1.internal.queue.Fragments;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One process's SDMA requests. A call starts with {@link #submit}, and has returned when it is no longer
 * {@linkplain #isInCall in the call}. Until then the caller's thread spends its slices on {@link #feed}, or sleeps.
 */
public final class UserSdma {
    /** The state of a slot. */
    public enum State {
        FREE,
        QUEUED,
        COMPLETE,
        ERROR
    }

    /** The answer to a request, or the cause of a slot's error. */
    public enum Errno {
        OK,
        EINVAL,
        /** Every slot is outstanding. */
        ENOSPC,
        /** That slot is outstanding. */
        EBADSLT,
        /** The engine is not running. */
        ECOMM,
        /** The engine halted with packets of the request in its ring. */
        EIO
    }

    /** The process, which is told what it would otherwise poll for. */
    public interface Caller {
        /** An accepted request is COMPLETE or in ERROR. */
        void ended(int slot);

        /** Its sleep is over. */
        void woken();
    }

    private static final int MAX_VECTORS = 8;
    private static final int MAX_TIDS = 1024;
    private static final int PACKETS_PER_BATCH = 8;
    private static final long RETRY_PS = Time.SECOND;

    private static final class Slot {
        State state = State.FREE;
        Errno error = Errno.OK;
        int inRing;

        // Its latest request, and that one's place among those of the process.
        @Nullable
        SdmaEngine engine;

        int dlid;
        int vl;
        boolean expected;
        long sequence;
    }

    private final UserProcess process;
    private final Hfi hfi;
    private final int cpu;
    private final Caller caller;
    private final @Nullable Slot[] slots;
    private final Fragments fragments = new Fragments();
    private final Feeder feeder = new Feeder();
    private final Choice choice = new Choice();
    private final Timer retry;
    private final PinnedPages pinned;
    private int outstanding;
    private long accepted;

    // The call in progress.
    private @Nullable SdmaRequest request;
    private @Nullable SdmaEngine engine;
    private @Nullable Packet built;
    private long haltsAtStart;
    private int pagesToPin;
    private int packetsBuilt;
    private int packetsPaidFor;
    private long bytesLeft;
    private int vector;
    private int vectorOffset;

    /** For a process that is pinned to a core. */
    public UserSdma(UserProcess process, int cpu, Caller caller) {
        this.process = process;
        this.cpu = cpu;
        this.caller = caller;
        hfi = process.hfi();
        slots = new Slot[hfi.parameters().requestSlots];
        pinned = new PinnedPages(hfi.parameters().cachePages, 0);
        retry = new Timer(hfi.machine().loop(), () -> {
            engine().stopWaiting(feeder);
            feeder.resume();
        });
    }

    public int slots() {
        return slots.length;
    }

    public State state(int slot) {
        return slot(slot).state;
    }

    public Errno error(int slot) {
        return slot(slot).error;
    }

    public boolean isInCall() {
        return request != null;
    }

    /** That of the latest request. */
    public int engineNumber() {
        return engine().number();
    }

    /** Whether the caller waits for room in a ring, and so can do nothing at all. */
    public boolean isAsleep() {
        return retry.isSet();
    }

    /** Starts a call. A request that is refused after its slot was claimed leaves the slot in ERROR. */
    public Errno submit(SdmaRequest asked) {
        if (isInCall()) {
            throw new IllegalStateException("the process is still in its last call");
        }
        Errno refusal = checkSlot(asked);
        if (refusal != Errno.OK) {
            return refusal;
        }
        Slot slot = slot(asked.slot);
        bytesLeft = dataBytes(asked);
        slot.error = !isWellFormed(asked) || !isAllowed(asked) ? Errno.EINVAL : chooseEngine(asked);
        slot.state = slot.error == Errno.OK ? State.QUEUED : State.ERROR;
        if (slot.state == State.QUEUED) {
            outstanding++;
            slot.engine = engine;
            slot.dlid = asked.template.dlid;
            slot.vl = asked.vl;
            slot.expected = asked.expected;
            slot.sequence = ++accepted;
            engine().countResent(asked.resentPackets);

            request = asked;
            pinned.hold(asked.address, Fragments.pagesOf(bytesLeft), 0);
            pinned.release(asked.address);
            pagesToPin = pinned.addedPages;
            packetsBuilt = 0;
            packetsPaidFor = 0;
            vector = 0;
            vectorOffset = 0;
        }
        return slot.error;
    }

    /** The CPU time of the next {@link #feed}: that of pinning pages that are not in the cache, and of mapping and describing the packets that are new to it. */
    public long feedPs() {
        SdmaRequest asked = Objects.requireNonNull(request);
        int packets = isBatchBegun() ? 0 : Math.min(PACKETS_PER_BATCH, asked.packets - packetsPaidFor);
        long bytes = Math.min(bytesLeft, (long) packets * asked.fragmentBytes);
        int pages = Fragments.pagesOf(bytes);
        Costs costs = hfi.costs();
        return pagesToPin * costs.pinPagePs
                + packets * costs.sdmaPacketPs
                + pages * costs.sdmaPagePs
                + hfi.iommu().map(packets + pages);
    }

    /** Puts a batch of packets in the ring, and falls asleep at the first that does not fit. */
    public void feed() {
        SdmaRequest asked = Objects.requireNonNull(request);
        Slot slot = slot(asked.slot);
        pagesToPin = 0;
        if (!isBatchBegun()) {
            packetsPaidFor = Math.min(asked.packets, packetsPaidFor + PACKETS_PER_BATCH);
        }
        if (slot.error == Errno.OK && (!engine().isRunning() || engine().halts() != haltsAtStart)) {
            slot.error = Errno.ECOMM;
        }
        while (slot.error == Errno.OK && isBatchBegun()) {
            built = built != null ? built : build(asked);
            if (!engine().offer(built, fragments, feeder, asked.slot)) {
                engine().awaitRoom(feeder);
                engine().countSleeper(1);
                retry.setAfter(RETRY_PS);
                return;
            }
            built = null;
            slot.inRing++;
        }
        if (slot.error != Errno.OK || packetsBuilt == asked.packets) {
            leaveCall(asked.slot);
        }
    }

    private boolean isBatchBegun() {
        return built != null || packetsBuilt < packetsPaidFor;
    }

    private void leaveCall(int slot) {
        if (built != null) {
            hfi.packets().recycle(built);
            built = null;
        }
        request = null;
        endIfDone(slot);
    }

    private Errno checkSlot(SdmaRequest asked) {
        if (!hfi.parameters().hasSdma()) {
            return Errno.EINVAL;
        }
        if (outstanding == slots.length) {
            return Errno.ENOSPC;
        }
        if (asked.slot < 0 || asked.slot >= slots.length || asked.fragmentBytes <= 0) {
            return Errno.EINVAL;
        }
        return state(asked.slot) == State.QUEUED ? Errno.EBADSLT : Errno.OK;
    }

    /** Negative if a vector is empty. */
    private static long dataBytes(SdmaRequest asked) {
        long bytes = 0;
        for (int i = 0; i < asked.vectors.size(); i++) {
            if (asked.vectors.getInt(i) <= 0) {
                return -1;
            }
            bytes += asked.vectors.getInt(i);
        }
        return bytes;
    }

    private boolean isWellFormed(SdmaRequest asked) {
        return asked.packets > 0
                && asked.vectors.size() <= MAX_VECTORS
                && bytesLeft >= 0
                && asked.fragmentBytes <= hfi.mtuBytes()
                && (!asked.expected || (bytesLeft > 0 && asked.tids > 0 && asked.tids <= MAX_TIDS));
    }

    /** A process may not pose as verbs, nor use a VL or a partition that is not its own. Multicast would need a GRH. */
    private boolean isAllowed(SdmaRequest asked) {
        Packet template = asked.template;
        return template.opcode == Opcode.MANUFACTURER
                && asked.vl < hfi.engineMap().mappedVls()
                && asked.vl == hfi.end().vlOf(template.sl)
                && process.mayUse(template.pkey)
                && !template.isMulticast();
    }

    private Errno chooseEngine(SdmaRequest asked) {
        engine = choice.make(asked);
        haltsAtStart = engine.halts();
        return engine.isRunning() ? Errno.OK : Errno.ECOMM;
    }

    private Packet build(SdmaRequest asked) {
        Packet packet = hfi.packets().take();
        packet.copyFrom(asked.template);
        packet.psn = (packet.psn + packetsBuilt++) & 0xff_ffff;
        packet.ackRequest &= packetsBuilt == asked.packets;
        fragments.clear();
        int wanted = (int) Math.min(bytesLeft, asked.fragmentBytes);
        packet.payloadBytes += wanted;
        bytesLeft -= wanted;
        while (wanted > 0) {
            int part = Math.min(wanted, asked.vectors.getInt(vector) - vectorOffset);
            fragments.add(vectorOffset, part);
            wanted -= part;
            vectorOffset += part;
            if (vectorOffset == asked.vectors.getInt(vector)) {
                vector++;
                vectorOffset = 0;
            }
        }
        return packet;
    }

    private void endIfDone(int index) {
        Slot slot = slot(index);
        if (slot.inRing == 0 && (request == null || request.slot != index)) {
            slot.state = slot.error == Errno.OK ? State.COMPLETE : State.ERROR;
            outstanding--;
            caller.ended(index);
        }
    }

    private Slot slot(int index) {
        Slot slot = slots[index];
        if (slot == null) {
            slot = new Slot();
            slots[index] = slot;
        }
        return slot;
    }

    private SdmaEngine engine() {
        return Objects.requireNonNull(engine);
    }

    /** The request in hand, as the selection sees it. */
    private final class Choice implements BalancedSelection.Request {
        private @Nullable SdmaRequest asked;
        private int home;

        SdmaEngine make(SdmaRequest next) {
            asked = next;
            home = hfi.chooser().home(hfi.engineMap(), vl(), cpu, context(), subcontext(), dlid());
            return hfi.selection().choose(this);
        }

        @Override
        public int context() {
            return process.context();
        }

        @Override
        public int subcontext() {
            return process.subcontext();
        }

        @Override
        public int dlid() {
            return Objects.requireNonNull(asked).template.dlid;
        }

        @Override
        public int vl() {
            return Objects.requireNonNull(asked).vl;
        }

        @Override
        public long bytes() {
            return bytesLeft;
        }

        @Override
        public boolean isExpected() {
            return Objects.requireNonNull(asked).expected;
        }

        @Override
        public List<Engine> engines() {
            return hfi.selection().engines(vl(), cpu);
        }

        @Override
        public Engine home() {
            return hfi.engine(home);
        }

        @Override
        public Optional<Engine> pending() {
            Slot latest = null;
            for (Slot slot : slots) {
                if (slot != null && isAlike(slot) && (latest == null || slot.sequence > latest.sequence)) {
                    latest = slot;
                }
            }
            return latest == null ? Optional.empty() : Optional.ofNullable(latest.engine);
        }

        private boolean isAlike(Slot slot) {
            return slot.state == State.QUEUED
                    && slot.dlid == dlid()
                    && slot.vl == vl()
                    && slot.expected == isExpected();
        }
    }

    private final class Feeder implements SdmaEngine.Sender {
        @Override
        public void finished(Packet packet, int index, boolean sent) {
            Slot slot = slot(index);
            slot.inRing--;
            if (!sent && slot.error == Errno.OK) {
                slot.error = Errno.EIO;
            }
            endIfDone(index);
        }

        @Override
        public int descriptorsWanted() {
            return fragments.descriptors();
        }

        @Override
        public void resume() {
            retry.cancel();
            engine().countSleeper(-1);
            caller.woken();
        }
    }
}

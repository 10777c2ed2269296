package io.ibemu.hfi1.internal.psm;

import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.event.Timer;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.queue.Fragments;
import io.ibemu.hfi1.internal.user.SdmaRequest;
import io.ibemu.hfi1.internal.user.UserProcess;
import io.ibemu.hfi1.internal.user.UserSdma;
import io.ibemu.hfi1.kapi.psm.PsmClient;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/** Hands a rank's bursts to the driver, one request each, for as long as it has slots. */
final class SdmaSender extends FlowSender implements UserSdma.Caller {
    /** Estimate: how soon the library tries a halted engine again. */
    private static final long RETRY_PS = 20 * Time.MICROSECOND;

    private final UserSdma driver;
    private final Hfi hfi;
    private final long callPs;
    private final SdmaRequest request = new SdmaRequest();
    private final Header header = new Header(request.template);
    private final List<Flow> flowBySlot = new ArrayList<>();
    private final List<Burst> burstBySlot = new ArrayList<>();
    private final Consumer<Burst> onRead;
    private final IntArrayList freeSlots = new IntArrayList();
    private final ArrayDeque<Flow> failed = new ArrayDeque<>(0);
    private final Timer pause;
    private @Nullable Flow draining;

    /** @param onRead hears of a burst whenever the driver has ended a request for it */
    SdmaSender(PsmClient client, UserProcess process, LossWatch watch, Consumer<Burst> onRead) {
        super(client, watch);
        this.onRead = onRead;
        driver = new UserSdma(process, client.cpu().number(), this);
        hfi = process.hfi();
        callPs = hfi.costs().sdmaCallPs;
        pause = new Timer(hfi.machine().loop(), client::wake);
    }

    /** Whether the rank can do nothing else: it is in a call of the driver, or waits for a flow to drain. */
    boolean holdsThread() {
        return driver.isInCall() || draining != null;
    }

    /** After a NAK, PSM2 waits until the driver has ended the flow's requests, and only then repeats them. */
    void drain(Flow flow) {
        if (flow.requests > 0) {
            draining = flow;
        }
    }

    @Override
    int mostBytes() {
        return Integer.MAX_VALUE;
    }

    @Override
    boolean isReady() {
        if (driver.isInCall()) {
            return !driver.isAsleep();
        }
        if (draining != null) {
            return false;
        }
        while (!failed.isEmpty()) {
            failed.element().goBack();
            schedule(failed.remove());
        }
        return current() != null && hasSlot() && !pause.isSet();
    }

    @Override
    long sendPs() {
        return driver.isInCall() ? driver.feedPs() : callPs;
    }

    @Override
    void send() {
        if (driver.isInCall()) {
            driver.feed();
        } else {
            submit(Objects.requireNonNull(current()));
        }
    }

    @Override
    public void ended(int slot) {
        boolean wasShort = !hasSlot();
        boolean lost = driver.state(slot) == UserSdma.State.ERROR;
        freeSlots.addInt(slot);
        Flow flow = flowBySlot.get(slot);
        boolean drained = --flow.requests == 0 && flow == draining;
        if (drained) {
            draining = null;
        }
        if (lost) {
            failed.add(flow);
        }
        onRead.accept(burstBySlot.get(slot));
        if (wasShort || lost || drained) {
            client.wake();
        }
    }

    @Override
    public void woken() {
        client.wake();
    }

    private boolean hasSlot() {
        return !freeSlots.isEmpty() || flowBySlot.size() < driver.slots();
    }

    private void submit(Flow flow) {
        header.startNext(client.rank(), flow);
        header.packet.ackRequest = !flow.isWindow();
        request.slot = takeSlot(flow);
        request.address = flow.link.addressOf(flow.unsent().offset);
        request.vl = flow.link.route.vl();
        request.packets = flow.packetsLeft();
        request.resentPackets = flow.packetsToRepeat();
        request.fragmentBytes = flow.fragmentBytes();
        request.vectors.clear();
        request.vectors.addInt(flow.bytesLeft());
        request.expected = flow.isWindow();
        request.tids = Fragments.pagesOf(flow.bytesLeft());
        UserSdma.Errno answer = driver.submit(request);
        if (answer == UserSdma.Errno.OK) {
            if (flow.requests++ > 0 && flow.engine != driver.engineNumber()) {
                hfi.selection().countMovedRequest();
            }
            flow.engine = driver.engineNumber();
            flow.unsent().requests++;
            advance(request.packets);
        } else if (answer == UserSdma.Errno.ECOMM) {
            freeSlots.addInt(request.slot);
            pause.setAfter(RETRY_PS);
        } else {
            client.fail("hfi1 refused an SDMA request of rank " + client.rank() + " with " + answer);
        }
    }

    private int takeSlot(Flow flow) {
        if (freeSlots.isEmpty()) {
            flowBySlot.add(flow);
            burstBySlot.add(flow.unsent());
            return flowBySlot.size() - 1;
        }
        int slot = freeSlots.popInt();
        flowBySlot.set(slot, flow);
        burstBySlot.set(slot, flow.unsent());
        return slot;
    }
}

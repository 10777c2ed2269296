package io.ibemu.core.kapi.subnet;

import io.ibemu.core.kapi.event.EventLoop;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.kernel.Kernel;
import io.ibemu.core.kapi.wire.Wire;
import io.ibemu.core.subnet.AdaptiveRouting;
import io.ibemu.core.subnet.Join;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Service;
import io.ibemu.core.subnet.Subnet;
import io.ibemu.core.topology.Port;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The hosts' way to the subnet administrator. It serves one query at a time, so a thousand hosts that ask at once wait
 * in line. Queries and answers are on the host loop; they travel on VL15 and so do not compete with data.
 */
public final class SaClient {
    /** Estimate: through the MAD layers of two hosts and the fabric, one way. */
    private static final long TRANSIT_PS = 20 * Time.MICROSECOND;

    /** Estimate: OpenSM answers some tens of thousands of queries a second. */
    private static final long SERVICE_PS = 20 * Time.MICROSECOND;

    private final Kernel kernel;
    private final Wire wire;
    private final Subnet subnet;
    private final GeneralServices generalServices;
    private long freeAtPs;
    private volatile long @Nullable [] guidByLid;

    public SaClient(Kernel kernel, Wire wire, long seed) {
        this.kernel = kernel;
        this.wire = wire;
        subnet = wire.subnet();
        generalServices = new GeneralServices(kernel, wire, TRANSIT_PS, seed);
    }

    public GeneralServices generalServices() {
        return generalServices;
    }

    public void path(int slid, int dlid, int pkey, Consumer<Optional<PathRecord>> answer) {
        ask(() -> subnet.path(slid, dlid, pkey), answer);
    }

    public void path(int slid, int dlid, int pkey, Service service, Consumer<Optional<PathRecord>> answer) {
        ask(() -> subnet.path(slid, dlid, pkey, service), answer);
    }

    public void joinBroadcast(Port port, int pkey, Consumer<Join> answer) {
        ask(() -> subnet.joinBroadcast(port, pkey), answer);
    }

    public void leave(Port port, int mlid) {
        inTurn(() -> subnet.leave(port, mlid));
    }

    /** A path as a program has it that resolved its peers before the clock started. */
    public Optional<PathRecord> knownPath(int slid, int dlid, int pkey) {
        return kernel.query(kernel.deviceLoop(), () -> subnet.path(slid, dlid, pkey));
    }

    public Optional<PathRecord> knownPath(int slid, int dlid, int pkey, Service service) {
        return kernel.query(kernel.deviceLoop(), () -> subnet.path(slid, dlid, pkey, service));
    }

    /** See {@link Subnet#pathWithoutPolicy}. */
    public Optional<PathRecord> pathWithoutPolicy(int slid, int dlid, int pkey) {
        return kernel.query(kernel.deviceLoop(), () -> subnet.pathWithoutPolicy(slid, dlid, pkey));
    }

    /** A bit for each SL that the switches route adaptively. */
    public int adaptiveSls() {
        return kernel.query(
                kernel.deviceLoop(),
                () -> subnet.adaptiveRouting().map(AdaptiveRouting::slMask).orElse(0));
    }

    /** The GUID of the adapter's port that answers to a LID; 0 if none does. Either loop may ask. */
    public long guidOf(int lid) {
        long[] guids = guidByLid;
        if (guids == null) {
            guids = kernel.query(kernel.deviceLoop(), wire::guidsByLid);
            guidByLid = guids;
        }
        return lid < guids.length ? guids[lid] : 0;
    }

    /** A port's P_Key table. */
    public List<Integer> pkeys(Port port) {
        return kernel.query(kernel.deviceLoop(), () -> wire.endPort(port).pkeys());
    }

    private <T> void ask(Supplier<T> question, Consumer<T> answer) {
        EventLoop hosts = kernel.hostLoop();
        inTurn(() -> {
            T reply = question.get();
            kernel.submit(hosts, () -> hosts.after(TRANSIT_PS, () -> answer.accept(reply)));
        });
    }

    private void inTurn(Runnable work) {
        EventLoop fabric = kernel.deviceLoop();
        kernel.submit(fabric, () -> {
            freeAtPs = Math.max(freeAtPs, fabric.nowPs() + TRANSIT_PS) + SERVICE_PS;
            fabric.after(freeAtPs - fabric.nowPs(), work);
        });
    }
}

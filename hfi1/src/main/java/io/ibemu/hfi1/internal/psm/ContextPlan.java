package io.ibemu.hfi1.internal.psm;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.hfi1.internal.config.Parameters;
import io.ibemu.hfi1.internal.module.LoadedModule;
import io.ibemu.hfi1.internal.user.UserContexts;
import io.ibemu.hfi1.kapi.psm.PsmJob;
import io.ibemu.hfi1.kapi.psm.PsmOptions;
import io.ibemu.verbs.VerbsException;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Which ranks take which port's contexts. As in PSM2, ranks share by the number of contexts that their ports have, and
 * not by the number that other jobs have left free.
 */
final class ContextPlan {
    /** One of a rank's rails. */
    record Seat(int rank, int rail) {}

    /** One context, and those who share it. A spare endpoint's has none. */
    record Context(IbDevice port, List<Seat> seats) {}

    final List<Context> contexts = new ArrayList<>();

    private final List<PsmJob.Member> members;
    private final boolean alone;
    private final Function<String, RuntimeException> refusal;
    private final Map<IbDevice, Integer> free = new HashMap<>();

    private ContextPlan(
            List<PsmJob.Member> members, boolean allRails, boolean alone, Function<String, RuntimeException> refusal) {
        this.members = members;
        this.alone = alone;
        this.refusal = refusal;
        Map<List<IbDevice>, List<Seat>> seatsByChoice = new LinkedHashMap<>();
        for (int rank = 0; rank < members.size(); rank++) {
            List<IbDevice> ports = members.get(rank).ports();
            boolean multirail = allRails || members.get(rank).options().multirail;
            for (int rail = 0; rail < (multirail ? ports.size() : 1); rail++) {
                seatsByChoice
                        .computeIfAbsent(multirail ? List.of(ports.get(rail)) : ports, choice -> new ArrayList<>())
                        .add(new Seat(rank, rail));
            }
        }
        seatsByChoice.forEach(this::seat);
    }

    /** @throws InputException if the job does not fit even so, with the setting that makes room */
    static ContextPlan onIdleHosts(List<PsmJob.Member> members, Origin origin) {
        return new ContextPlan(members, false, true, why -> new InputException(origin, why));
    }

    /** @throws VerbsException EBUSY if the job does not fit beside those that are running */
    static ContextPlan now(List<PsmJob.Member> members, boolean allRails) {
        return new ContextPlan(members, allRails, false, why -> new VerbsException(VerbsException.Errno.EBUSY, why));
    }

    static UserContexts contextsOf(IbDevice port) {
        return LoadedModule.open(port).contexts();
    }

    /** Seats ranks of one host that may each take any of some ports. The first one's options hold for all. */
    private void seat(List<IbDevice> ports, List<Seat> seats) {
        PsmOptions options = members.get(seats.get(0).rank()).options();
        int capacity = 0;
        int left = 0;
        for (IbDevice port : ports) {
            checkSlots(port);
            capacity += contextsOf(port).capacity();
            left += freeOn(port);
        }
        int shared = contextsFor(seats.size(), capacity, options, ports);
        int wanted = options.spareEndpoint ? 2 * shared : shared;
        if (wanted > left || seats.size() > shared * UserContexts.MAX_SUBCONTEXTS) {
            throw refusal.apply(shortage(ports, seats.size(), capacity, capacity - left, wanted, options));
        }
        int turn = 0;
        for (int number = 0; number < wanted; number++) {
            while (freeOn(ports.get(turn % ports.size())) == 0) {
                turn++;
            }
            Context context = new Context(ports.get(turn % ports.size()), new ArrayList<>(1));
            for (int i = number; number < shared && i < seats.size(); i += shared) {
                context.seats().add(seats.get(i));
            }
            contexts.add(context);
            free.merge(context.port(), -1, Integer::sum);
            turn += options.spreads ? 1 : 0;
        }
    }

    private int contextsFor(int ranks, int capacity, PsmOptions options, List<IbDevice> ports) {
        if (!options.mayShare || capacity == 0) {
            return ranks;
        }
        int sharers = options.ranksPerContext == 0
                ? UserContexts.MAX_SUBCONTEXTS
                : Math.min(options.ranksPerContext, UserContexts.MAX_SUBCONTEXTS);
        int fewest = (ranks + sharers - 1) / sharers;
        if (fewest > options.mostContexts) {
            throw refusal.apply(ranks + " ranks on " + nameOf(ports) + " need " + fewest + " contexts at " + sharers
                    + " to each; raise PSM2_MAX_CONTEXTS_PER_JOB from " + options.mostContexts);
        }
        return options.ranksPerContext > 0 ? fewest : Math.min(ranks, Math.min(capacity, options.mostContexts));
    }

    private int freeOn(IbDevice port) {
        return free.computeIfAbsent(
                port,
                key -> alone ? contextsOf(key).capacity() : contextsOf(key).free());
    }

    private void checkSlots(IbDevice port) {
        Parameters parameters = contextsOf(port).hfi().parameters();
        if (parameters.hasSdma() && parameters.requestSlots == 0) {
            throw refusal.apply(
                    port.name() + " cannot set up a context (EINVAL), since it has no slots for SDMA requests;"
                            + " put 'options hfi1 sdma_comp_size=128' in modprobe.d");
        }
    }

    private String shortage(List<IbDevice> ports, int ranks, int capacity, int held, int wanted, PsmOptions options) {
        int each = options.spareEndpoint ? 2 : 1;
        int most = contextsOf(ports.get(0)).hfi().layout().demand().mostUserContexts();
        boolean sharesAsNeeded = options.mayShare && options.ranksPerContext == 0;
        int needed = perPort(held + (sharesAsNeeded ? ranks * each : wanted), ports);
        String how = !options.mayShare
                ? " with sharing off"
                : sharesAsNeeded && ranks > capacity * UserContexts.MAX_SUBCONTEXTS
                        ? " even at " + UserContexts.MAX_SUBCONTEXTS + " to a context"
                        : "";
        String limit = nameOf(ports) + " has " + capacity + " user contexts"
                + (held > 0 ? ", of which others hold " + held : "") + ", too few for " + ranks + " ranks"
                + (options.spareEndpoint ? " that open two each" : "") + how + (alone ? " (EBUSY); " : "; ");
        String otherwise = options.spareEndpoint
                ? ", or leave out Open MPI's ofi BTL with --mca btl ^ofi"
                : !options.mayShare
                        ? ", or set shared_contexts = true"
                        : held > 0 ? ", or hold each job to its part with PSM2_MAX_CONTEXTS_PER_JOB" : "";
        if (needed > most
                && sharesAsNeeded
                && held == 0
                && ranks <= most * ports.size() * UserContexts.MAX_SUBCONTEXTS) {
            needed = most;
        }
        return needed <= most
                ? limit + "put 'options hfi1 num_user_contexts=" + needed + "' in modprobe.d" + otherwise
                : limit + "'options hfi1 num_user_contexts=" + most
                        + "' in modprobe.d gives all that the chip has left, so run fewer ranks per host" + otherwise;
    }

    private static int perPort(int contexts, List<IbDevice> ports) {
        return (contexts + ports.size() - 1) / ports.size();
    }

    private static String nameOf(List<IbDevice> ports) {
        return ports.size() == 1 ? ports.get(0).name() : ports.get(0).machine().name();
    }
}

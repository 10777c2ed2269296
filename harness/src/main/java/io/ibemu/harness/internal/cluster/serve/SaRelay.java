package io.ibemu.harness.internal.cluster.serve;

import io.ibemu.core.kapi.mad.Mad;
import io.ibemu.core.kapi.mad.ManagementAgents;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Carries queries to the manager's SA, and its answers back to the hosts or the tool that asked. Not thread-safe. */
final class SaRelay {
    /** The top of a transaction id says whose query it is: a tool's UDP port, or this for the hosts'. */
    private static final int HOSTS = 0;

    private static final int ASKER_SHIFT = 48;

    private final LoopbackPorts ports;
    private final ManagementAgents agents;

    /** The answers to the hosts' open queries, by transaction id. */
    private final Map<Long, Optional<Mad>> answers = new HashMap<>();

    private final BitSet tools = new BitSet();
    private int queries;

    SaRelay(LoopbackPorts ports, ManagementAgents agents) {
        this.ports = ports;
        this.agents = agents;
    }

    /** Sends a host's query, and returns its transaction id. */
    long ask(SaRequest request, Client manager) {
        long transaction = Integer.toUnsignedLong(++queries);
        Envelope envelope = Envelope.toSa(request.lid(), agents.lid(manager.port()));
        request.write(envelope.mad);
        envelope.setTransaction(transaction);
        answers.put(transaction, Optional.empty());
        ports.send(envelope, manager.udpPort());
        return transaction;
    }

    boolean isAnswered(long transaction) {
        return answers.getOrDefault(transaction, Optional.empty()).isPresent();
    }

    /** Ends a query. An answer that has not come yet is dropped when it does. */
    Optional<Mad> take(long transaction) {
        return Objects.requireNonNull(answers.remove(transaction));
    }

    void forward(Envelope query, Client tool, Client manager) {
        tools.set(tool.udpPort());
        query.setTransaction((long) tool.udpPort() << ASKER_SHIFT | (query.transaction() & ~(-1L << ASKER_SHIFT)));
        query.setSlid(agents.lid(tool.port()));
        ports.send(query, manager.udpPort());
    }

    void deliver(Envelope answer, Client manager) {
        int asker = (int) (answer.transaction() >>> ASKER_SHIFT);
        if (asker == HOSTS) {
            answers.replace(answer.transaction(), Optional.of(answer.copyOfMad()));
        } else if (tools.get(asker)) {
            answer.setSlid(agents.lid(manager.port()));
            ports.send(answer, asker);
        }
    }
}

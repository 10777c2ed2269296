package io.ibemu.harness.internal.cluster.live.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.verbs.QueuePair;
import java.util.Arrays;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransitionTest {
    /** From the manual page of ibv_modify_qp. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            UD, RESET, INIT, PKEY_INDEX PORT QKEY
            UD, INIT,  RTR,  ''
            UD, RTR,   RTS,  SQ_PSN
            UC, RESET, INIT, PKEY_INDEX PORT ACCESS_FLAGS
            UC, INIT,  RTR,  AV PATH_MTU DEST_QPN RQ_PSN
            UC, RTR,   RTS,  SQ_PSN
            RC, RESET, INIT, PKEY_INDEX PORT ACCESS_FLAGS
            RC, INIT,  RTR,  AV PATH_MTU DEST_QPN RQ_PSN MAX_DEST_RD_ATOMIC MIN_RNR_TIMER
            RC, RTR,   RTS,  SQ_PSN MAX_QP_RD_ATOMIC RETRY_CNT RNR_RETRY TIMEOUT
            """)
    void needsWhatTheManualLists(QueuePair.Type type, QueuePair.State from, QueuePair.State to, String fields) {
        QpField[] listed = Arrays.stream(fields.split(" "))
                .filter(name -> !name.isEmpty())
                .map(QpField::valueOf)
                .toArray(QpField[]::new);
        assertThat(Transition.of(type, from, to).orElseThrow().required()).isEqualTo(QpField.mask(listed));
    }

    @Property
    void noStateIsSkipped(@ForAll QueuePair.Type type, @ForAll QueuePair.State from, @ForAll QueuePair.State to) {
        Set<String> steps = Set.of("RESET INIT", "INIT INIT", "INIT RTR", "RTR RTS", "RTS RTS");
        boolean exists = to == QueuePair.State.RESET
                || (to == QueuePair.State.ERROR ? from != QueuePair.State.RESET : steps.contains(from + " " + to));
        assertThat(Transition.of(type, from, to).isPresent()).isEqualTo(exists);
    }
}

package io.ibemu.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.harness.internal.studies.Progress;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressBarTest {
    private final StringWriter err = new StringWriter();
    private long wallNs = -7;

    private Terminal terminal(boolean interactive) {
        return new Terminal(new PrintWriter(new StringWriter()), new PrintWriter(err), interactive, () -> wallNs);
    }

    /** Reports ten times a second what is done after so many seconds. */
    private String follow(Progress progress, int seconds, DoubleUnaryOperator done) {
        try (progress) {
            for (int tenths = 1; tenths <= 10 * seconds; tenths++) {
                wallNs += 100_000_000;
                progress.update(done.applyAsDouble(tenths / 10.0));
            }
        }
        return err.toString();
    }

    @Test
    void aLogHearsOfALongRunAtItsStartAndThenEachMinute() {
        assertThat(follow(terminal(false).progress("run", "the capture"), 150, seconds -> (seconds + 0.001) / 600)
                        .lines())
                .containsExactly(
                        "ibemu: run will take about 10 min; it is played in full because of the capture",
                        "ibemu: run is at 10% after 60 s, about 9 min left",
                        "ibemu: run is at 20% after 2 min, about 8 min left");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLongTaskSaysSoWithinFourSeconds(boolean interactive) {
        assertThat(follow(terminal(interactive).progress("sweep"), 4, seconds -> seconds / 30))
                .containsOnlyOnce("ibemu: sweep will take about 30 s\n");
    }

    @Test
    void aBarShowsTheTimeLeftAndIsErased() {
        assertThat(follow(terminal(true).progress("sweep"), 8, seconds -> seconds / 16))
                .doesNotContain("\n")
                .endsWith("sweep [###############---------------] 50%  8 s, about 8 s left" + ProgressBar.ERASE_LINE);
    }

    @Test
    void aShortRunLeavesNothingInALog() {
        assertThat(follow(terminal(false).progress("run", "the journal"), 15, seconds -> seconds / 15))
                .isEmpty();
    }

    @Test
    void aRunThatSkipsAfterFourSecondsIsNoFalseAlarm() {
        assertThat(follow(terminal(false).progress("run", null), 6, seconds -> seconds < 4.5 ? seconds / 1e5 : 0.999))
                .isEmpty();
    }

    @Test
    void aRunThatMayStillSkipGivesABound() {
        assertThat(follow(terminal(false).progress("run", null), 5, seconds -> seconds / 10_800))
                .isEqualTo("ibemu: run will take up to 3 h; what turns steady is skipped\n");
    }

    @Test
    void theEstimateFollowsTheLaterPace() {
        assertThat(follow(terminal(false).progress("run", null), 60, seconds -> 0.5 + seconds / 600))
                .endsWith("after 60 s, up to 4 min left\n");
    }

    @Test
    void aTaskThatCannotTellStillSpeaks() {
        assertThat(follow(terminal(false).progress("sweep"), 60, seconds -> 0).lines())
                .containsExactly(
                        "ibemu: sweep will take a while, with no estimate yet", "ibemu: sweep is at 0% after 60 s");
    }

    @ParameterizedTest
    @CsvSource({"0.4, 0 s", "119, 119 s", "150, 3 min", "7200, 2 h", "259200, 3 days"})
    void timesAreRough(double seconds, String text) {
        assertThat(TimeLeft.format(seconds)).isEqualTo(text);
    }
}

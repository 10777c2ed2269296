package io.ibemu.harness.internal.studies.reproduce;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
    @ParameterizedTest
    @CsvSource({
        "3, 9, 1, false, HOLDS",
        "2.9, 9, 1, false, PARTLY",
        "3, 9, 0.89, false, PARTLY",
        "0.5, 2.9, 1, false, NOT_SEEN",
        "3, 9, 1, true, ASSUMED"
    })
    void aClaimOfThreeIsJudgedByTheRangeAndTheCosts(
            double low, double high, double cost, boolean assumed, Verdict verdict) {
        assertThat(Verdict.of(new Experiment.Claim("", 3, assumed), List.of(comparison(low, high, cost))))
                .isEqualTo(verdict);
    }

    @Test
    void aClaimThatHoldsAgainstOneBaselineOnlyHoldsPartly() {
        assertThat(Verdict.of(
                        new Experiment.Claim("", 3, false), List.of(comparison(0.2, 0.6, 1), comparison(4, 18, 1))))
                .isEqualTo(Verdict.PARTLY);
    }

    private static Outcome.Comparison comparison(double low, double high, double cost) {
        return new Outcome.Comparison(
                "", new Outcome.Change("", 1, low, low), low, high, List.of(new Outcome.Change("", 1, cost, cost)));
    }
}

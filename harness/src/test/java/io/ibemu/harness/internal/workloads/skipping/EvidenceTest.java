package io.ibemu.harness.internal.workloads.skipping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The statistics by which a sample is judged. */
class EvidenceTest {
    @Property(tries = 10, seed = "1")
    void aMeanThatIsTakenForFixedIsRarelyOffByTwoPercent(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double noise = random.nextDouble(0.002, 0.05);
        int wrong = 0;
        for (int window = 0; window < 2000; window++) {
            Scatter scatter = new Scatter();
            double sum = 0;
            for (int slices = 1; slices <= Scatter.MOST_VALUES; slices++) {
                double value = random.nextGaussian(1, noise);
                scatter.add(value);
                sum += value;
                if (scatter.isWithin(0.0125)) {
                    wrong += Math.abs(sum / slices - 1) > 0.02 ? 1 : 0;
                    break;
                }
            }
        }
        assertThat(wrong).isLessThan(40);
    }

    @Property(tries = 20, seed = "1")
    void onlyTheLastingPartOfARanksLeadIsKept(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double[] lastingPs = random.doubles(2000, -300, 300).toArray();
        Leads leads = new Leads(lastingPs.length);
        for (int trial = 0; trial < 2; trial++) {
            double[] timesPs = Arrays.stream(lastingPs)
                    .map(ps -> 1e5 + ps + random.nextGaussian(0, 300))
                    .toArray();
            leads.add(new Outcome(0, 0, null, timesPs));
        }
        assertThat(spread(leads.over(1000)) / spread(lastingPs)).isCloseTo(1, within(0.2));
        assertThat(spread(leads.over(1)) / Math.hypot(spread(lastingPs), 300)).isCloseTo(1, within(0.05));
    }

    private static double spread(double[] values) {
        return Math.sqrt(
                Arrays.stream(values).map(value -> value * value).average().orElseThrow());
    }
}

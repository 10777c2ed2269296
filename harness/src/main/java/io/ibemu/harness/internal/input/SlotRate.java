package io.ibemu.harness.internal.input;

import io.ibemu.harness.internal.input.scenario.Setting;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The generation and the width at which a PCIe link has trained, written as in {@code gen3x8}. */
public record SlotRate(int generation, int lanes) {
    private static final Pattern FORM = Pattern.compile("(?i)gen ?([1-6]) ?x(1|2|4|8|16)");

    /** A lane's data, by generation: 8b/10b, then 128b/130b, and last 236 bytes of TLPs in each flit of 256. */
    private static final List<Double> LANE_GBPS =
            List.of(2.0, 4.0, 8.0 * 128 / 130, 16.0 * 128 / 130, 32.0 * 128 / 130, 64.0 * 236 / 256);

    static SlotRate read(Setting setting) {
        Matcher form = FORM.matcher(setting.text().strip());
        if (!form.matches()) {
            throw setting.mustBe("a PCIe generation from 1 to 6 and a width of 1, 2, 4, 8 or 16, as in gen3x8");
        }
        return new SlotRate(Integer.parseInt(form.group(1)), Integer.parseInt(form.group(2)));
    }

    public double bitsPerSecond() {
        return LANE_GBPS.get(generation - 1) * lanes * 1e9;
    }

    @Override
    public String toString() {
        return "gen" + generation + "x" + lanes;
    }
}

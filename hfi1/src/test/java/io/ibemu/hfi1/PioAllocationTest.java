package io.ibemu.hfi1;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.PluginException;
import io.ibemu.core.Revision;
import io.ibemu.core.plugin.PluginParameters;
import io.ibemu.hfi1.PioAllocation.ContextType;
import io.ibemu.hfi1.internal.driver.SendContext;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PioAllocationTest {
    /** The plug-in of docs/pio.md: the first user contexts are large, and all get their credits back early. */
    public static final class FirstCome implements PioAllocation {
        @Override
        public String name() {
            return "first-come";
        }

        @Override
        public Division divide(Driver driver, PluginParameters parameters) {
            int large = parameters.integer("large_contexts", 8, 0, 160);
            return new LinuxPioDivision(driver) {
                @Override
                public int credits(ContextType type, int index) {
                    return type != ContextType.USER ? super.credits(type, index) : index < large ? 768 : 64;
                }

                @Override
                public int returnThreshold(ContextType type, int index, int mtuBytes) {
                    return type == ContextType.USER ? 16 : super.returnThreshold(type, index, mtuBytes);
                }
            };
        }
    }

    /** Gives the contexts of one type whatever it is told to. */
    public static final class AsTold implements PioAllocation {
        @Override
        public String name() {
            return "as-told";
        }

        @Override
        public Division divide(Driver driver, PluginParameters parameters) {
            ContextType told = ContextType.values()[parameters.integer("type", 0, 0, 4)];
            int credits = parameters.integer("credits", 100, -1, 2000);
            int threshold = parameters.integer("threshold", 1, -1, 2000);
            return new Division() {
                @Override
                public int credits(ContextType type, int index) {
                    return type == told ? credits : driver.leastCredits(type);
                }

                @Override
                public int returnThreshold(ContextType type, int index, int mtuBytes) {
                    return type == told ? threshold : 1;
                }
            };
        }
    }

    @Test
    void aPlugInSizesEachContextAndSetsItsThreshold() {
        Rig rig = new Rig("num_user_contexts=64", "pio.allocation=first-come", "pio.large_contexts=2");
        List<SendContext> contexts =
                Stream.generate(() -> rig.process(0).sendContext()).limit(3).toList();
        assertThat(contexts).extracting(SendContext::capacity).containsExactly(768, 768, 64);
        assertThat(contexts).extracting(SendContext::returnThreshold).containsOnly(16);
        assertThat(rig.contexts(0).hfi().kernelContext(0, 0).capacity()).isEqualTo(18);
    }

    @Test
    void aBuiltInIsChosenByNameInAnyRevision() {
        assertThat(Rig.layout(Revision.PATCH, "pio.allocation=even-pool").credits(ContextType.USER, 0))
                .isEqualTo(332);
        assertThat(Rig.layout(Revision.BEFORE, "pio.allocation=small-kernel").credits(ContextType.USER, 0))
                .isEqualTo(496);
        assertThat(Rig.layout(Revision.PATCH, "pio.kernel_return_percent=100")
                        .returnThreshold(ContextType.VL15, 0, 2048))
                .isEqualTo(68);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            USER   | 600  | 1   | gave out 19368 credits, and the chip has 16383
            USER   | 3    | 1   | gave USER context 0 3 credits, and its packets need 4
            KERNEL | 5    | 1   | gave KERNEL context 0 5 credits, and its packets need 6
            VL15   | 32   | 1   | gave VL15 context 0 32 credits, and its packets need 34
            VL15   | 1025 | 1   | gave VL15 context 0 1025 credits, and a context holds at most 1024
            ACK    | 32   | 33  | gave ACK context 0 a return threshold of 33, outside 0 to its 32 credits
            USER   | 32   | -1  | gave USER context 0 a return threshold of -1
            """)
    void anAnswerThatTheChipCannotTakeNamesThePlugIn(ContextType type, int credits, int threshold, String deed) {
        assertThatThrownBy(() -> Rig.layout(
                        Revision.CURRENT,
                        "pio.allocation=as-told",
                        "pio.type=" + type.ordinal(),
                        "pio.credits=" + credits,
                        "pio.threshold=" + threshold))
                .isInstanceOf(PluginException.class)
                .hasMessageContainingAll(AsTold.class.getName(), deed);
    }

    @ParameterizedTest
    @CsvSource({"pio.allocation=evenpool, 'even-pool'", "pio.large_context=1, large_contexts"})
    void aSlipIsRefused(String setting, String advice) {
        assertThatThrownBy(() -> Rig.layout(Revision.CURRENT, setting))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("hfi1.conf:1", advice);
    }
}

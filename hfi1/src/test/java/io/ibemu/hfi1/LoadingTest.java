package io.ibemu.hfi1;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.hfi1.internal.config.Parameters;
import io.ibemu.hfi1.internal.config.PioLayout;
import io.ibemu.hfi1.internal.module.LoadedModule;
import io.ibemu.hfi1.internal.user.UserContexts;
import io.ibemu.hfi1.internal.user.UserProcess;
import io.ibemu.verbs.VerbsException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parameters, the division of the chip, and what a user sees when contexts run out. */
class LoadingTest {
    @Test
    void theDefaultsAreTheDrivers() {
        assertThat(Rig.parameters(Revision.CURRENT))
                .hasFieldOrPropertyWithValue("dataVls", 8)
                .hasFieldOrPropertyWithValue("kernelContexts", 3)
                .hasFieldOrPropertyWithValue("userContexts", 32)
                .hasFieldOrPropertyWithValue("netdevContexts", 8)
                .hasFieldOrPropertyWithValue("pioThresholdBytes", 256)
                .hasFieldOrPropertyWithValue("maxMtuBytes", 10_240)
                .hasFieldOrPropertyWithValue("headerBytes", 128)
                .hasFieldOrPropertyWithValue("userReturnPercent", 33)
                .hasFieldOrPropertyWithValue("earlyKernelReturn", false)
                .hasFieldOrPropertyWithValue("earlyUserReturn", true)
                .hasFieldOrPropertyWithValue("engines", 16)
                .hasFieldOrPropertyWithValue("ringDescriptors", 2048)
                .hasFieldOrPropertyWithValue("descriptorsPerInterrupt", 64)
                .hasFieldOrPropertyWithValue("idleInterruptPs", 250_000L)
                .hasFieldOrPropertyWithValue("requestSlots", 128);
        assertThat(Rig.parameters(Revision.PATCH).netdevContexts).isZero();
        assertThat(Rig.parameters(Revision.CURRENT, "cap_mask=0x800004c09008cb9a"))
                .usingRecursiveComparison()
                .isEqualTo(Rig.parameters(Revision.CURRENT));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "num_vls=9|num_vls=8",
                "max_mtu=1500|max_mtu=10240",
                "num_sdma=4|num_sdma=16",
                "sdma_descq_cnt=100|sdma_descq_cnt=2048",
                "user_credit_return_threshold=150|user_credit_return_threshold=100",
                "num_user_contexts=200|num_user_contexts=157",
                "krcvqs=100,100|krcvqs=150"
            })
    void aValueThatTheDriverReplacesIsNoted(String asked, String taken) {
        Notes notes = new Notes();
        assertThat(new Parameters(Rig.given(asked), 32, Revision.CURRENT, notes))
                .usingRecursiveComparison()
                .isEqualTo(Rig.parameters(Revision.CURRENT, taken));
        assertThat(notes.list())
                .singleElement()
                .asString()
                .startsWith("hfi1.conf:1: hfi1 " + asked)
                .endsWith("takes " + taken.substring(taken.indexOf('=') + 1));
    }

    @Property(tries = 400)
    void anyValueLoadsOrIsRefusedWithItsPlace(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> names = List.of(
                "cap_mask",
                "num_vls",
                "krcvqs",
                "num_user_contexts",
                "num_sdma",
                "piothreshold",
                "max_mtu",
                "hdrq_entsize",
                "rcvhdrcnt",
                "rcv_intr_dynamic",
                "cache_size",
                "user_credit_return_threshold",
                "sdma_descq_cnt",
                "desct_intr",
                "sdma_idle_cnt",
                "sdma_comp_size",
                "sdma.selection",
                "sdma.cpu_list1");
        List<String> values = List.of(
                "",
                "0",
                "1",
                "-1",
                "2,2",
                ",",
                "3-1",
                "0-7",
                "150",
                "65535",
                "65536",
                "4294967295",
                "0x",
                "0xffffffffffffffff",
                "y");
        String[] settings = Stream.generate(
                        () -> names.get(random.nextInt(names.size())) + "=" + values.get(random.nextInt(values.size())))
                .limit(2)
                .toArray(String[]::new);
        try (Rig rig = new Rig(settings)) {
            assertThat(LoadedModule.open(rig.testbed.device(rig.port(0)))
                            .hfi()
                            .managementContext()
                            .credits())
                    .isPositive();
        } catch (InputException e) {
            assertThat(e).hasMessageStartingWith("hfi1.conf:1: ");
        }
    }

    @Property(tries = 500)
    void contextsNeverOverlapOrExceedTheChip(
            @ForAll Revision revision,
            @ForAll boolean sdma,
            @ForAll @IntRange(min = 1, max = 8) int vls,
            @ForAll @IntRange(max = 160) int kernel,
            @ForAll @IntRange(max = 170) int user,
            @ForAll @IntRange(max = 9000) int threshold) {
        PioLayout layout = Rig.layout(
                revision,
                sdma ? "num_sdma=0" : Rig.SDMA_OFF,
                "num_vls=" + vls,
                "krcvqs=" + kernel,
                "num_user_contexts=" + user,
                "piothreshold=" + threshold);
        int blocks = 0;
        Set<Integer> numbers = new HashSet<>();
        for (PioAllocation.ContextType type : PioAllocation.ContextType.values()) {
            for (int i = 0; i < layout.demand().contexts(type); i++) {
                assertThat(layout.credits(type, i)).isBetween(1, 1024);
                assertThat(layout.demand().hardwareNumber(type, i)).isBetween(0, 159);
                assertThat(numbers.add(layout.demand().hardwareNumber(type, i))).isTrue();
                blocks += layout.credits(type, i);
            }
        }
        assertThat(blocks).isLessThanOrEqualTo(16_383).isEqualTo(16_383 - layout.unusedBlocks());
    }

    @Test
    void thePatchAloneRunsOutOfAContextForVl15() {
        assertThatThrownBy(() -> new Rig(false, Revision.PATCH, "num_user_contexts=141").process(0))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("hfi1.conf:1", "VL15", "'options hfi1 num_user_contexts=140'");
        assertThat(new Rig(false, Revision.PATCH, "num_user_contexts=140")
                        .process(0)
                        .sendContext()
                        .capacity())
                .isEqualTo(113);
        assertThat(new Rig("num_user_contexts=141").contexts(0).capacity()).isEqualTo(140);
    }

    @Test
    void processesThatShareAContextShareItsBufferUntilTheyAreGone() {
        UserContexts contexts = new Rig("num_user_contexts=5").contexts(0);
        AtomicBoolean gone = new AtomicBoolean();
        List<UserProcess> sharing = contexts.open(2, gone::get);
        assertThat(sharing.stream().map(each -> each.context() + "." + each.subcontext()))
                .containsExactly("3.0", "3.1");
        assertThat(sharing.get(0).sendContext()).isSameAs(sharing.get(1).sendContext());
        assertThat(contexts.open(1, () -> false).get(0).context()).isEqualTo(4);
        gone.set(true);
        UserProcess next = contexts.open(1, () -> false).get(0);
        assertThat(next.context()).isEqualTo(3);
        assertThat(next.jobKey()).isNotEqualTo(sharing.get(0).jobKey());
    }

    @ParameterizedTest
    @CsvSource({"4,100,0,4", "9,100,0,8", "6,2,0,2", "7,100,3,3", "16,100,20,2"})
    void ranksShareContextsWhenTheyMustOrAreToldTo(int ranks, int mostContexts, int ranksPerContext, int taken) {
        Rig rig = new Rig("num_user_contexts=8");
        rig.job(ranks, options -> {
                    options.mostContexts = mostContexts;
                    options.ranksPerContext = ranksPerContext;
                })
                .start(false, () -> false);
        assertThat(rig.contexts(0).free()).isEqualTo(8 - taken);
    }

    @Test
    void aJobSharesBesideAnotherOnlyIfItIsHeldToItsPart() {
        Rig rig = new Rig("num_user_contexts=5");
        rig.job(2, options -> {}).start(false, () -> false);
        assertThatThrownBy(() -> rig.job(4, options -> {}).start(false, () -> false))
                .isInstanceOf(VerbsException.class)
                .hasMessageContainingAll(
                        "EBUSY", "others hold 2", "'options hfi1 num_user_contexts=6'", "PSM2_MAX_CONTEXTS_PER_JOB");
        rig.job(4, options -> options.mostContexts = 3).start(false, () -> false);
        assertThat(rig.contexts(0).free()).isZero();
    }

    @Property(tries = 100)
    void theLineThatIsAdvisedLiftsTheLimit(
            @ForAll Revision revision,
            @ForAll boolean mayShare,
            @ForAll @IntRange(max = 17) int contexts,
            @ForAll @IntRange(min = 137, max = 140) int ranks) {
        String message = catchThrowable(() -> new Rig(false, revision, "num_user_contexts=" + contexts)
                        .job(ranks, options -> options.mayShare = mayShare))
                .getMessage();
        assertThat(message).contains("has " + contexts + " user contexts");
        Rig advised = new Rig(false, revision, message.replaceAll(".*'options hfi1 (.*)'.*", "$1"));
        advised.job(ranks, options -> options.mayShare = mayShare).start(false, () -> false);
        assertThat(advised.contexts(0).capacity() - advised.contexts(0).free()).isEqualTo(ranks);
    }

    @Test
    void noRequestSlotsMeansNoContext() {
        assertThatThrownBy(() -> new Rig("sdma_comp_size=0").job(1, options -> {}))
                .hasMessageContainingAll("EINVAL", "'options hfi1 sdma_comp_size=128'");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sge_copy_mode=2|caches",
                "pcie_caps=0x51|profile's pcie keys",
                "max_qps=65536|tables",
                "eager_buffer_size=16777216|already",
                "krcvq=4|did you mean 'krcvqs'?"
            })
    void aParameterThatCannotMatterIsPassedOver(String parameter, String reason) {
        Notes notes = new Notes();
        assertThat(new Parameters(Rig.given(parameter), 32, Revision.CURRENT, notes))
                .usingRecursiveComparison()
                .isEqualTo(Rig.parameters(Revision.CURRENT));
        assertThat(notes.list()).singleElement().asString().contains(parameter, reason);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "loopback=1|default of 0",
                "pcie_target=2|default of 3",
                "cache_size=0|default is 256",
                "rcvhdrcnt=100|multiple of 32",
                "cap_mask=0x4c09008cb9e|bit 2, which is not modelled; write 0x4c09008cb9a"
            })
    void oneThatWouldMatterIsRefused(String parameter, String advice) {
        assertThatThrownBy(() -> Rig.parameters(Revision.CURRENT, parameter))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("hfi1.conf:1", parameter, advice);
    }
}

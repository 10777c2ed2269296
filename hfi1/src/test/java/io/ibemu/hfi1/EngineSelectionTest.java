package io.ibemu.hfi1;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.hfi1.internal.selection.EngineChooser;
import io.ibemu.hfi1.internal.selection.VlMap;
import java.nio.channels.Selector;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class EngineSelectionTest {
    private static final VlMap TWO_VLS = new VlMap(16, 8, 2);

    /** A user's plug-in. */
    public static final class ByRawLid implements EngineSelection {
        @Override
        public String name() {
            return "raw-lid";
        }

        @Override
        public Selector newSelector() {
            return (context, subcontext, dlid) -> -dlid;
        }
    }

    @Test
    void aPlugInIsFoundByNameAndStaysWithinTheVl() {
        EngineChooser chooser = chooser(Revision.BEFORE, "sdma.selection=Raw-LID");
        assertThat(IntStream.of(1, 2, 8).map(dlid -> chooser.home(TWO_VLS, 1, 0, 3, 0, dlid)))
                .containsExactly(15, 14, 8);
        assertThatThrownBy(() -> chooser(Revision.CURRENT, "sdma.selection=dlids"))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("hfi1.conf:1", "'dlid'");
    }

    @Test
    void onlyLinux61TiesEnginesToCpus() {
        String[] ties = {"sdma.cpu_list2=0-1", "sdma.cpu_list5=1, 3", "sdma.cpu_list9=2"};
        assertThat(enginesOf(chooser(Revision.CURRENT, ties), 1)).containsExactly(2, 5);
        assertThat(enginesOf(chooser(Revision.CURRENT, ties), 2))
                .as("tied on another VL")
                .hasSize(8);
        assertThat(enginesOf(chooser(Revision.PATCH, ties), 1)).hasSize(8);
    }

    @Property(tries = 200)
    void eachEngineServesOneVl(
            @ForAll @IntRange(min = 1, max = 8) int vls, @ForAll @IntRange(min = 8, max = 16) int engines) {
        VlMap map = new VlMap(engines, 8, vls);
        Set<Integer> used = new HashSet<>();
        for (int vl = 0; vl < vls; vl++) {
            for (int selector = 0; selector < 16; selector++) {
                assertThat(map.vlOf(map.pick(vl, selector))).isEqualTo(vl);
                used.add(map.pick(vl, selector));
            }
        }
        assertThat(used).hasSize(engines);
    }

    private static List<Integer> enginesOf(EngineChooser chooser, int cpu) {
        return IntStream.rangeClosed(1, 20)
                .map(dlid -> chooser.home(TWO_VLS, 0, cpu, 3, 0, dlid))
                .distinct()
                .sorted()
                .boxed()
                .toList();
    }

    private static EngineChooser chooser(Revision revision, String... settings) {
        return new EngineChooser(Rig.given(settings), revision, 16, 4, new Notes());
    }
}

package io.ibemu.core.kapi.module;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Origin;
import io.ibemu.core.kapi.module.ModuleParameters.Setting;
import io.ibemu.core.plugin.PluginParameters;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LowerChars;
import net.jqwik.api.constraints.StringLength;

public class PluginChoiceTest {
    private static final int FALLBACK = 7;
    private static final int MOST = 100;
    private static final PluginChoice.Kind<Knob> KIND =
            new PluginChoice.Kind<>(Knob.class, "knob", Knob::name, Knob::read);

    /** Has one key, which is named after it. */
    public interface Knob {
        String name();

        default int read(PluginParameters parameters) {
            return parameters.integer(name() + "_level", FALLBACK, 0, MOST);
        }
    }

    public static final class Left implements Knob {
        @Override
        public String name() {
            return "left";
        }
    }

    public static final class Right implements Knob {
        @Override
        public String name() {
            return "right";
        }
    }

    @Property
    void aValueReachesItsPlugInOrIsRefused(@ForAll @IntRange(min = -MOST, max = 2 * MOST) int level) {
        Notes notes = new Notes();
        if (level < 0 || level > MOST) {
            assertThatThrownBy(() -> read("left", "left_level", level, notes))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("0 to " + MOST);
        } else {
            assertThat(read("LEFT", "left_level", level, notes)).isEqualTo(level);
            assertThat(notes.list()).isEmpty();
        }
    }

    @Property
    void theKeyOfAnotherPlugInIsNotedAndChangesNothing(@ForAll int level) {
        Notes notes = new Notes();
        assertThat(read("right", "left_level", level, notes)).isEqualTo(FALLBACK);
        assertThat(notes.list()).singleElement().asString().contains("left_level", "right has no such key");
    }

    @Property
    void theKeyOfNoPlugInIsRefused(@ForAll @LowerChars @StringLength(min = 1, max = 5) String key) {
        assertThatThrownBy(() -> read("left", key, 1, new Notes()))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("no knob has the key " + key);
    }

    private static int read(String chosen, String key, int value, Notes notes) {
        ModuleParameters parameters = new ModuleParameters(List.of(
                new Setting("ipoib", "cq.policy", chosen, Origin.NONE),
                new Setting("ipoib", "cq." + key, Integer.toString(value), Origin.NONE)));
        PluginChoice<Knob> choice = new PluginChoice<>(KIND, parameters, "ipoib.cq.policy", "right", notes);
        return choice.plugin().get().read(choice);
    }
}

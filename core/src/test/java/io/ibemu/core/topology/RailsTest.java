package io.ibemu.core.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.Notes;
import io.ibemu.core.testing.Prerequisites;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RailsTest {
    private static final LinkRate EDR = new LinkRate(4, LinkSpeed.EDR);

    @Property(tries = 60)
    void findsTheRailsThatWereGenerated(
            @ForAll @IntRange(min = 1, max = 30) int hosts, @ForAll @IntRange(min = 2, max = 12) int count) {
        Topology topology =
                Topologies.generate("rail:radix=28,hosts=" + Math.min(hosts, 28 / count * 14) + ",rails=" + count, EDR);
        Rails rails = Rails.of(topology);
        assertThat(rails.all()).hasSize(count);
        for (Host host : topology.hosts()) {
            for (int number = 0; number < count; number++) {
                Port port = host.adapters().get(number).port(1);
                Rails.Rail rail = rails.all().get(number);
                assertThat(rails.railOf(port)).containsSame(rail);
                assertThat(rails.railOf(port.peer().node())).containsSame(rail);
                assertThat(rail.name()).isEqualTo("mlx5_" + number);
            }
        }
    }

    @Test
    void aPortIsOnTheRailOfItsLeafWhateverItIsCalled() {
        Topology sound = Topologies.generate("rail:hosts=8,rails=2", EDR);
        Port first = sound.hosts().get(3).adapters().get(0).port(1);
        Port second = sound.hosts().get(3).adapters().get(1).port(1);
        Rails rails = Rails.of(sound.edit()
                .cable(first, second.peer(), EDR)
                .cable(second, first.peer(), EDR)
                .build());
        assertThat(rails.railOf(first)).map(Rails.Rail::name).contains("mlx5_1");
        assertThat(rails.railOf(second)).map(Rails.Rail::number).contains(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fat-tree:k=4", "fat-tree:k=8,adapters=4", "star:hosts=8,ports=2", "rail:hosts=8,rails=1"})
    void hostsThatKeepToOneLeafMakeNoRails(String shape) {
        assertThat(Rails.of(Topologies.generate(shape, EDR)).all()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ndr-dgx-2025.topo.gz            | 0 1 4 5
            hdr-selene-compute-2021.topo.gz | 0 1 2 3 6 7 8 9
            qdr-fdr10-2014.topo             | ''
            """)
    void realFabrics(String file, String devices) {
        Rails rails = Rails.of(Topologies.read(Prerequisites.shared("public/topologies/" + file), new Notes()));
        assertThat(rails.all().stream()
                        .map(rail -> rail.name().replace("mlx5_", ""))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(devices);
    }
}

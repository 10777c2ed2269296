package io.ibemu.core.kapi.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
    @ParameterizedTest
    @CsvSource({"4096,4096", "2MiB,2097152", "2 mib,2097152", "64K,65536", "1.5KiB,1536", "1MB,1000000"})
    void readsSizes(String text, long bytes) {
        assertThat(Quantities.bytes(text, Origin.NONE)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "big", "2 MiBs", "0.5", "1,5MiB", "99999999999TiB", "5ns"})
    void refusesSizesWithoutSense(String text) {
        assertThatThrownBy(() -> Quantities.bytes(text, new Origin("a.toml", 7)))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("a.toml:7: '" + text + "'");
    }

    @Test
    void durationsNeedAUnit() {
        assertThat(Quantities.picos("1.5 us", Origin.NONE)).isEqualTo(1_500_000);
        assertThatThrownBy(() -> Quantities.picos("50", Origin.NONE)).hasMessageContaining("50ns");
    }

    @Test
    void ratesTellBitsFromBytes() {
        assertThat(Quantities.bitsPerSecond("1GB/s", Origin.NONE)).isEqualTo(8_000_000_000L);
        assertThat(Quantities.bitsPerSecond("1Gb/s", Origin.NONE)).isEqualTo(1_000_000_000L);
    }

    @Property
    void printedSizesReadBack(@ForAll @LongRange(max = 1 << 20) long count, @ForAll @IntRange(max = 30) int shift) {
        assertThat(Quantities.bytes(Quantities.formatBytes(count << shift), Origin.NONE))
                .isEqualTo(count << shift);
    }

    @Property(tries = 1000)
    void anyTextGivesAQuantityOrAnError(
            @ForAll @StringLength(max = 28) @Chars({'0', '9', '_', '.', ' '}) String number,
            @ForAll @IntRange(max = 2) int kind) {
        Origin origin = Origin.of("key");
        try {
            assertThat(
                            switch (kind) {
                                case 0 -> Quantities.bytes(number + "KiB", origin);
                                case 1 -> Quantities.picos(number + "h", origin);
                                default -> Quantities.bitsPerSecond(number + "GB/s", origin);
                            })
                    .isNotNegative();
        } catch (InputException e) {
            assertThat(e).hasMessageStartingWith("key: '" + number);
        }
    }
}

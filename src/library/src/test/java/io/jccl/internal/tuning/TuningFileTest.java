package io.jccl.internal.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Config;
import io.jccl.api.JcclException;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuningFileTest {
    private static final Path FORMAT_1 = Path.of("src/test/resources/tuning/format-1.json");
    private static final Path FORMAT_2 = Path.of("src/test/resources/tuning/format-2.json");
    private static final Tuning RULES = new Tuning(
            List.of(2, 2),
            true,
            Map.of(
                    Collective.ALL_REDUCE,
                    List.of(
                            new Tuning.Rule(48 << 10, "hierarchical", Settings.AUTO, Settings.AUTO),
                            new Tuning.Rule(Long.MAX_VALUE, "ring", 2, 256 << 10))),
            null);

    @TempDir
    Path folder;

    private Path edited(Path file, String from, String to) throws IOException {
        return Files.writeString(
                folder.resolve("edited.json"), Files.readString(file).replace(from, to));
    }

    @Test
    void format1Opens() throws IOException {
        assertThat(TuningFile.read(FORMAT_1)).isEqualTo(RULES);
        assertThat(TuningFile.read(edited(FORMAT_1, "\"layout\"", "\"network\": \"ethernet\", \"layout\"")))
                .isEqualTo(RULES);
    }

    @Test
    void format2OpensAndIsWrittenAsItWasRead() throws IOException {
        Tuning tuning = TuningFile.read(FORMAT_2);

        assertThat(tuning).isEqualTo(RULES.with(new Fabric(5_240_000, 4.95 / 1e3, 468_000, 0.94)));
        assertThat(TuningFile.format(tuning)).isEqualTo(Files.readString(FORMAT_2));
    }

    @Test
    void aNetworkNeedsOnlyItsDelayAndBandwidth() throws IOException {
        Path file = Files.writeString(
                folder.resolve("network.json"),
                "{format_version: 2, network: {delay_us: 2, bandwidth_mb_per_s: 1.25e4}}");

        assertThat(TuningFile.read(file)).isEqualTo(Tuning.NONE.with(new Fabric(2000, 12.5, 200, 1)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "network|netwrok|the nearest is \"network\"",
                "delay_us|delay_ms|the nearest is \"delay_us\"",
                "5240|\"5ms\"|with no unit",
                "4.95|0|from 0.001",
                "4.95|\"NaN\"|must be a number",
                "468|-1|from 0 to",
                "0.94|94|from 0 to 1,",
                "\"layout\"|\"comment\"|\"layout\" is missing"
            })
    void aMistakeIsNamed(String from, String to, String hint) throws IOException {
        Path file = edited(FORMAT_2, from, to);

        assertThatThrownBy(() -> TuningFile.read(file))
                .isInstanceOf(JcclException.class)
                .hasMessageContainingAll("line ", hint);
    }

    @Test
    void ranksMustAgreeOnTheNetwork() throws IOException {
        assertThat(agreedValue(edited(FORMAT_2, "5240", "5240.0"))).isEqualTo(agreedValue(FORMAT_2));
        assertThat(agreedValue(edited(FORMAT_2, "5240", "5241"))).isNotEqualTo(agreedValue(FORMAT_2));
    }

    private static String agreedValue(Path file) {
        Settings settings = Settings.resolve(Config.defaults().with("tuning", file.toString()));
        return TuningInputs.load(settings).agreedValue(Setting.TUNING, settings);
    }
}

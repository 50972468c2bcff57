package io.jccl.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.Config;
import io.jccl.support.Algorithms;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static Settings of(String key, String value) {
        return Settings.resolve(Config.defaults().with(key, value), Map.of(), Map.of());
    }

    @Test
    void codeBeatsPropertiesWhichBeatTheEnvironment() {
        Settings settings = Settings.resolve(
                Config.defaults().with("chunk", "1K"),
                Map.of("jccl.chunk", "2K", "JCCL.Channels", "2"),
                Map.of("JCCL_CHUNK", "3K", "JCCL_CHANNELS", "3", "jccl_workers", " 3 ", "JCCL_TIMEOUT", ""));
        assertThat(Stream.of(Setting.CHUNK, Setting.CHANNELS, Setting.WORKERS).map(settings::number))
                .containsExactly(1024, 2, 3);
        assertThat(settings.timeoutNanos()).isEqualTo(Long.MAX_VALUE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"65536", "64K", "64kb", " 64 KiB ", "0.0625M", "65536B"})
    void readsSizes(String text) {
        assertThat(of(" Chunk ", text).number(Setting.CHUNK)).isEqualTo(65536);
    }

    @ParameterizedTest
    @CsvSource({"500ms,500", "30s,30000", "30,30000", "5M,300000", "1.5 s,1500", "2h,7200000"})
    void readsDurations(String text, long millis) {
        assertThat(of("timeout", text).timeoutNanos()).isEqualTo(millis * 1_000_000);
    }

    @ParameterizedTest
    @CsvSource({"ON,true", "True,true", "yes,true", "1,true", "off,false", "FALSE,false", "No,false", "0,false"})
    void readsSwitches(String text, boolean on) {
        assertThat(of("reproducible", text).isOn(Setting.REPRODUCIBLE)).isEqualTo(on);
    }

    @ParameterizedTest
    @CsvSource({
        "algorithm,rnig,rabenseifner",
        "shm,maybe,on/off",
        "channels,0,1 to 16",
        "channels,99999999999,1 to 16",
        "chunk,1T,64KiB",
        "timeout,-1,30s",
        "timeuot,1,\"timeout\""
    })
    void refusesWithTheValidChoices(String key, String value, String hint) {
        assertThatThrownBy(() -> of(key, value))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(hint);
    }

    @Test
    void refusesAnUnknownPropertyButNotAnUnknownVariable() {
        assertThatThrownBy(() -> Settings.resolve(Config.defaults(), Map.of("jccl.chanels", "2"), Map.of()))
                .hasMessageContainingAll("-Djccl.chanels", "\"channels\"");
        assertThat(Settings.resolve(Config.defaults(), Map.of(), Map.of("JCCL_CHANELS", "2"))
                        .isDefault(Setting.CHANNELS))
                .isTrue();
    }

    @Test
    void takesExactlyTheAlgorithmsThatExist() {
        assertThat(ValueSyntax.ALGORITHMS)
                .containsExactlyInAnyOrderElementsOf(Stream.concat(Stream.of("auto"), Algorithms.names().stream())
                        .toList());
    }
}

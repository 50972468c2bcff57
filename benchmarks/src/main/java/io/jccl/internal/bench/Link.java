package io.jccl.internal.bench;

import io.jccl.api.Communicator;
import io.jccl.api.Config;
import io.jccl.api.Span;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.Fabric;
import io.jccl.internal.tuning.TuningFile;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What each host's link carries each way, and how long a hop takes. */
record Link(double bytesPerSecond, double delayUs) {
    private static final String NUMBER = "(\\d{1,15}(?:\\.\\d+)?|\\.\\d+)";
    private static final Pattern RATE_AND_DELAY = Pattern.compile(
            NUMBER + "(?:([kKmMgG])(i)?)?(B/s|Bps|b/s|bps|bit|bit/s)," + NUMBER + "((?i:ns|us|ms|s)|[µμ]s)");

    /** As {@code on-hosts --link} reads it: {@code 5MB/s,5ms}. */
    static Link parse(String text) {
        Matcher link = RATE_AND_DELAY.matcher(text.replaceAll("\\s", ""));
        if (!link.matches() || Double.parseDouble(link.group(1)) == 0) {
            throw new UsageException("--link cannot be '" + text
                    + "'; give a rate above 0 and a delay, with units, as in 5MB/s,5ms or 100Gbit/s,2us");
        }
        int power = link.group(2) == null ? 0 : 1 + "kmg".indexOf(link.group(2).toLowerCase(Locale.ROOT));
        double rate = Double.parseDouble(link.group(1)) * Math.pow(link.group(3) == null ? 1000 : 1024, power);
        double unitUs = switch (link.group(6).toLowerCase(Locale.ROOT)) {
            case "ns" -> 1e-3;
            case "ms" -> 1e3;
            case "s" -> 1e6;
            default -> 1;
        };
        return new Link(link.group(4).startsWith("B") ? rate : rate / 8, Double.parseDouble(link.group(5)) * unitUs);
    }

    /** Collective. The link that rank 0 has from {@code on-hosts --link}, or else from the tuning file. */
    static @Nullable Link discover(Communicator world) {
        Link known = world.rank() == 0 ? knownHere() : null;
        double[] figures = known == null ? new double[2] : new double[] {known.bytesPerSecond, known.delayUs};
        world.broadcast(Span.of(figures), 0);
        return figures[0] > 0 ? new Link(figures[0], figures[1]) : null;
    }

    private static @Nullable Link knownHere() {
        String rate = System.getenv("LINK_BYTES_PER_SECOND");
        String delay = System.getenv("LINK_DELAY_MICROS");
        if (rate != null && delay != null && rate.matches(NUMBER) && delay.matches(NUMBER)) {
            return new Link(Double.parseDouble(rate), Double.parseDouble(delay));
        }
        Settings settings = Settings.resolve(Config.defaults());
        Fabric fabric = settings.isDefault(Setting.TUNING)
                ? null
                : TuningFile.read(Path.of(settings.text(Setting.TUNING))).fabric();
        return fabric == null ? null : new Link(fabric.bytesPerNano() * 1e9, fabric.delayNanos() / 1e3);
    }

    /** The limit counts no cost for a message. */
    Fabric toFabric() {
        return new Fabric(delayUs * 1e3, bytesPerSecond / 1e9, 0, 1);
    }

    @Override
    public String toString() {
        return Column.decimal(bytesPerSecond / 1e6, 2) + " MB/s and " + Column.decimal(delayUs, 1) + " us a hop";
    }
}

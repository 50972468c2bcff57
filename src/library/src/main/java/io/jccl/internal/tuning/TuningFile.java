package io.jccl.internal.tuning;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import io.jccl.api.JcclException;
import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Catalog;
import io.jccl.internal.plan.parse.Json;
import io.jccl.internal.plan.parse.Node;
import io.jccl.internal.plan.parse.Refusal;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.settings.Spelling;
import io.jccl.internal.settings.ValueSyntax;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Tuning} as JSON that a person can edit. */
public final class TuningFile {
    /** Version 2 adds the network, and lets a file do without a layout and rules. */
    static final int FORMAT_VERSION = 2;

    private static final String DELAY = "delay_us";
    private static final String BANDWIDTH = "bandwidth_mb_per_s";
    private static final String MESSAGE = "message_us";
    private static final String OVERLAP = "overlap";

    private TuningFile() {}

    public static Tuning read(Path file) {
        try {
            Node top = Json.read(file, Spelling::nearest);
            long version = top.get("format_version").wholeNumber();
            if (version < 1 || version > FORMAT_VERSION) {
                throw top.get("format_version")
                        .fault("is " + version + ", but this jccl reads versions 1 to " + FORMAT_VERSION);
            }
            if (version > 1) {
                top.refuseKeysOtherThan(List.of("format_version", "network", "layout", "rules", "comment"));
            }
            Node network = top.optional("network");
            // Version 1 allows keys of the user's own, so there "network" may be a mere remark.
            Fabric fabric = network != null && (version > 1 || network.has(DELAY)) ? fabric(network) : null;
            boolean onlyNetwork = fabric != null && top.itemsOf("rules").isEmpty();
            return (onlyNetwork ? Tuning.NONE : rulesForLayout(top)).with(fabric);
        } catch (Refusal damage) {
            throw new JcclException("the tuning file " + file + " is missing or damaged: " + damage.detail()
                    + ". Mend it, or run jccl tune again");
        }
    }

    public static String format(Tuning tuning) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            DefaultPrettyPrinter printer = new DefaultPrettyPrinter(
                    Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER));
            json.setPrettyPrinter(printer.withObjectIndenter(new RuleToALine()).withArrayIndenter(new RuleToALine()));
            json.writeStartObject();
            json.writeNumberField("format_version", FORMAT_VERSION);
            Fabric fabric = tuning.fabric();
            if (fabric != null) {
                writeNetwork(json, fabric);
            }
            if (!tuning.ranksOnHosts().isEmpty()) {
                writeRulesForLayout(json, tuning);
            }
            json.writeEndObject();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text + "\n";
    }

    private static void writeNetwork(JsonGenerator json, Fabric fabric) throws IOException {
        json.writeObjectFieldStart("network");
        writeDecimal(json, DELAY, fabric.delayNanos() / 1e3);
        writeDecimal(json, BANDWIDTH, fabric.bytesPerNano() * 1e3);
        writeDecimal(json, MESSAGE, fabric.messageNanos() / 1e3);
        writeDecimal(json, OVERLAP, fabric.overlap());
        json.writeEndObject();
    }

    /** Fifteen digits hide the rounding error of a change of unit. */
    private static void writeDecimal(JsonGenerator json, String key, double value) throws IOException {
        json.writeFieldName(key);
        json.writeNumber(
                new BigDecimal(value, new MathContext(15)).stripTrailingZeros().toPlainString());
    }

    private static void writeRulesForLayout(JsonGenerator json, Tuning tuning) throws IOException {
        json.writeObjectFieldStart("layout");
        json.writeArrayFieldStart("ranks_on_hosts");
        for (int ranks : tuning.ranksOnHosts()) {
            json.writeNumber(ranks);
        }
        json.writeEndArray();
        json.writeBooleanField("shm", tuning.sharesMemory());
        json.writeEndObject();
        json.writeArrayFieldStart("rules");
        for (Collective collective : Collective.values()) {
            for (Tuning.Rule rule : tuning.rules().getOrDefault(collective, List.of())) {
                writeRule(json, collective, rule);
            }
        }
        json.writeEndArray();
    }

    private static void writeRule(JsonGenerator json, Collective collective, Tuning.Rule rule) throws IOException {
        json.writeStartObject();
        json.writeStringField("collective", collective.word());
        if (rule.upToBytes() != Long.MAX_VALUE) {
            json.writeNumberField("up_to_bytes", rule.upToBytes());
        }
        json.writeStringField("algorithm", rule.algorithm());
        if (rule.channels() != Settings.AUTO) {
            json.writeNumberField("channels", rule.channels());
        }
        if (rule.chunkBytes() != Settings.AUTO) {
            json.writeNumberField("chunk", rule.chunkBytes());
        }
        json.writeEndObject();
    }

    /** Starts a line for each section and each rule, and keeps what is inside them on that line. */
    private static final class RuleToALine implements DefaultPrettyPrinter.Indenter {
        @Override
        public void writeIndentation(JsonGenerator json, int level) throws IOException {
            JsonStreamContext open = json.getOutputContext();
            boolean startsLine = open.getNestingDepth() == (open.inArray() ? 2 : 1);
            json.writeRaw(startsLine ? "\n" + "  ".repeat(level) : " ");
        }

        @Override
        public boolean isInline() {
            return false;
        }
    }

    private static Fabric fabric(Node network) {
        network.refuseKeysOtherThan(List.of(DELAY, BANDWIDTH, MESSAGE, OVERLAP, "comment"));
        double delayMicros = decimal(network.get(DELAY), "0.001", "10000000");
        Node message = network.optional(MESSAGE);
        Node overlap = network.optional(OVERLAP);
        return new Fabric(
                1e3 * delayMicros,
                decimal(network.get(BANDWIDTH), "0.001", "10000000") / 1e3,
                1e3 * (message == null ? delayMicros / 10 : decimal(message, "0", "10000000")),
                overlap == null ? 1 : decimal(overlap, "0", "1"));
    }

    private static double decimal(Node number, String least, String most) {
        String text = number.text().strip();
        double value = text.matches("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?") ? Double.parseDouble(text) : -1;
        if (value < Double.parseDouble(least) || value > Double.parseDouble(most)) {
            throw number.fault("is " + Refusal.quoted(text) + ", but must be a number from " + least + " to " + most
                    + ", with no unit");
        }
        return value;
    }

    private static Tuning rulesForLayout(Node top) {
        Map<Collective, List<Tuning.Rule>> rules = new EnumMap<>(Collective.class);
        for (Node rule : top.get("rules").items()) {
            Collective collective = collective(rule.get("collective"));
            rules.computeIfAbsent(collective, _ -> new ArrayList<>()).add(rule(rule, collective));
        }
        rules.values().forEach(list -> list.sort(Comparator.comparingLong(Tuning.Rule::upToBytes)));
        Node layout = top.get("layout");
        return new Tuning(
                layout.get("ranks_on_hosts").items().stream()
                        .map(ranks -> ranks.integer(1, Integer.MAX_VALUE))
                        .toList(),
                layout.get("shm").isTrue(),
                rules,
                null);
    }

    private static Collective collective(Node word) {
        Collective collective = Collective.named(word.text());
        if (collective == null) {
            throw word.fault("must be one of " + Collective.words());
        }
        return collective;
    }

    private static Tuning.Rule rule(Node rule, Collective collective) {
        rule.refuseKeysOtherThan(List.of("collective", "up_to_bytes", "algorithm", "channels", "chunk", "comment"));
        String algorithm = rule.get("algorithm")
                .oneOf(Catalog.of(collective).stream().map(Algorithm::name).toList());
        Node channels = unlessAuto(rule.optional("channels"));
        Node chunk = unlessAuto(rule.optional("chunk"));
        Node upTo = rule.optional("up_to_bytes");
        return new Tuning.Rule(
                upTo == null ? Long.MAX_VALUE : size(upTo, 0, Long.MAX_VALUE),
                algorithm,
                channels == null ? Settings.AUTO : channels.integer(1, Settings.MAX_CHANNELS),
                chunk == null ? Settings.AUTO : (int) size(chunk, 1, Settings.MAX_CHUNK_BYTES));
    }

    private static @Nullable Node unlessAuto(@Nullable Node value) {
        return value == null || value.text().strip().equalsIgnoreCase("auto") ? null : value;
    }

    private static long size(Node size, long min, long max) {
        long bytes = ValueSyntax.bytes(size.text());
        if (bytes < min || bytes > max) {
            throw size.fault(
                    "must be a size such as 65536 or \"64K\"" + (max == Long.MAX_VALUE ? "" : ", up to " + max));
        }
        return bytes;
    }
}

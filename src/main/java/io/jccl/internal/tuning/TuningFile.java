package io.jccl.internal.tuning;

import io.jccl.api.JcclException;
import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Catalog;
import io.jccl.internal.plan.parse.Json;
import io.jccl.internal.plan.parse.Node;
import io.jccl.internal.plan.parse.Refusal;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.settings.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A {@link Tuning} as JSON that a person can edit. */
public final class TuningFile {
    static final int FORMAT_VERSION = 1;

    private TuningFile() {}

    public static Tuning read(Path file) {
        try {
            Node top = Json.read(file);
            if (top.get("format_version").wholeNumber() != FORMAT_VERSION) {
                throw top.get("format_version")
                        .fault("is " + top.get("format_version").wholeNumber() + ", but this jccl reads version "
                                + FORMAT_VERSION);
            }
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
        } catch (Refusal damage) {
            throw new JcclException("the tuning file " + file + " is missing or damaged: " + damage.detail()
                    + ". Mend it, or run jccl tune again");
        }
    }

    /** One rule to a line. Nothing in it is a user's text, so nothing needs escaping. */
    public static String format(Tuning tuning) {
        List<String> lines = new ArrayList<>();
        new TreeMap<>(tuning.rules())
                .forEach((collective, rules) -> rules.forEach(rule -> lines.add("    {\"collective\": \""
                        + collective.word() + "\""
                        + (rule.upToBytes() == Long.MAX_VALUE ? "" : ", \"up_to_bytes\": " + rule.upToBytes())
                        + ", \"algorithm\": \"" + rule.algorithm() + "\""
                        + (rule.channels() == Settings.AUTO ? "" : ", \"channels\": " + rule.channels())
                        + (rule.chunkBytes() == Settings.AUTO ? "" : ", \"chunk\": " + rule.chunkBytes()) + "}")));
        return "{\n  \"format_version\": " + FORMAT_VERSION + ",\n  \"layout\": {\"ranks_on_hosts\": "
                + tuning.ranksOnHosts() + ", \"shm\": " + tuning.sharesMemory() + "},\n  \"rules\": [\n"
                + String.join(",\n", lines) + "\n  ]\n}\n";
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
        long bytes = Values.bytes(size.text());
        if (bytes < min || bytes > max) {
            throw size.fault(
                    "must be a size such as 65536 or \"64K\"" + (max == Long.MAX_VALUE ? "" : ", up to " + max));
        }
        return bytes;
    }
}

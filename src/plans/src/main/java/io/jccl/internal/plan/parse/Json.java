package io.jccl.internal.plan.parse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads JSON as people save it: any Unicode encoding, comments, trailing commas, and keys in any letter case. */
public final class Json {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_YAML_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();

    private final JsonParser parser;
    private final Speller speller;
    private final FileBudget budget = new FileBudget();

    private Json(JsonParser parser, Speller speller) {
        this.parser = parser;
        this.speller = speller;
    }

    /** Throws a {@link Refusal} that gives the cause and the line. */
    public static synchronized Node read(Path file, Speller speller) {
        try {
            return parse(FileBudget.read(file), speller);
        } catch (IOException unreadable) {
            throw FileBudget.unreadable(unreadable);
        }
    }

    private static Node parse(byte[] bytes, Speller speller) throws IOException {
        try (JsonParser parser = FACTORY.createParser(bytes)) {
            if (parser.nextToken() == null) {
                throw Refusal.invalid("line 1: the file is empty");
            }
            Node top = new Json(parser, speller).value("the file", 0);
            if (parser.nextToken() != null) {
                throw Refusal.invalid("line " + parser.currentTokenLocation().getLineNr()
                        + ": more follows the closing brace; a file holds one object");
            }
            return top;
        } catch (JsonProcessingException malformed) {
            JsonLocation at = malformed.getLocation();
            String cause = String.valueOf(malformed.getOriginalMessage());
            boolean cutOff = malformed instanceof JsonEOFException || cause.contains("end-of-input");
            throw Refusal.invalid((at == null ? "" : "line " + at.getLineNr() + ", column " + at.getColumnNr() + ": ")
                    + (cutOff
                            ? "the file ends before its JSON does; it may have been cut off"
                            : "not JSON: " + Refusal.printable(cause)
                                    + (cause.contains("'<'") ? "; an MSCCL algorithm's name must end in .xml" : "")));
        }
    }

    private Node value(String name, int depth) throws IOException {
        int line = parser.currentTokenLocation().getLineNr();
        budget.addValue(depth, line);
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Node> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(name, depth + 1));
            }
            return new Node(name, line, List.copyOf(items), speller);
        } else if (parser.currentToken() != JsonToken.START_OBJECT) {
            budget.addText(parser.getTextLength(), line);
            return new Node(name, line, parser.getText(), speller);
        }
        Map<String, Node> fields = new HashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String key = parser.currentName().strip().toLowerCase(Locale.ROOT);
            if (parser.nextToken() != JsonToken.VALUE_NULL) {
                budget.addKey(key, fields.isEmpty(), line);
                Node field = value(key, depth + 1);
                // A repeated key is an error only once it is looked up, because people repeat keys such as "comment".
                fields.merge(key, field, (_, second) -> second.asRepeated());
            }
        }
        return new Node(name, line, fields.isEmpty() ? Map.of() : fields, speller);
    }
}

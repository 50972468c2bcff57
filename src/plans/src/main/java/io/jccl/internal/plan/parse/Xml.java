package io.jccl.internal.plan.parse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads XML into {@link Node}s. An element's keys, in lower case, are its attributes and the names of its children. */
final class Xml {
    private final XMLStreamReader reader;
    private final Speller speller;
    private final FileBudget budget = new FileBudget();

    private Xml(XMLStreamReader reader, Speller speller) {
        this.reader = reader;
        this.speller = speller;
    }

    /** Returns the top element, which must have this name. Throws a {@link Refusal} that gives the cause and the line. */
    static synchronized Node read(Path file, String topName, Speller speller) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        try {
            return new Xml(factory.createXMLStreamReader(new ByteArrayInputStream(FileBudget.read(file))), speller)
                    .document(topName);
        } catch (IOException unreadable) {
            throw FileBudget.unreadable(unreadable);
        } catch (XMLStreamException malformed) {
            int line = malformed.getLocation() == null
                    ? 1
                    : malformed.getLocation().getLineNumber();
            // The JDK's message starts with the line and column, which we give ourselves, so keep only the cause.
            String cause = String.valueOf(malformed.getMessage()).replaceFirst("(?s).*?Message: ", "");
            throw Refusal.invalid("line " + Math.max(1, line) + ": not XML: " + Refusal.printable(cause));
        }
    }

    private Node document(String topName) throws XMLStreamException {
        while (reader.next() != XMLStreamConstants.START_ELEMENT) {
            if (reader.getEventType() == XMLStreamConstants.DTD) {
                throw Refusal.invalid("line " + line() + ": a DOCTYPE is not read; remove it");
            }
        }
        if (!name().equals(topName)) {
            throw Refusal.invalid("line " + line() + ": the top element is " + Refusal.quoted(name()) + ", not \""
                    + topName + "\"; this is not an MSCCL algorithm");
        }
        Node top = element(0);
        while (reader.hasNext()) {
            reader.next();
        }
        return top;
    }

    private Node element(int depth) throws XMLStreamException {
        int line = line();
        String name = name();
        budget.addValue(depth, line);
        Map<String, Node> fields = new HashMap<>();
        for (int i = 0; i < reader.getAttributeCount(); i++) {
            String key = reader.getAttributeLocalName(i).toLowerCase(Locale.ROOT);
            String text = reader.getAttributeValue(i);
            budget.addValue(depth, line);
            budget.addKey(key, i == 0, line);
            budget.addText(text.length(), line);
            fields.merge(key, new Node(key, line, text, speller), (_, second) -> second.asRepeated());
        }
        Map<String, List<Node>> children = new HashMap<>();
        while (reader.next() != XMLStreamConstants.END_ELEMENT) {
            if (reader.isStartElement()) {
                children.computeIfAbsent(name(), _ -> new ArrayList<>()).add(element(depth + 1));
            }
        }
        children.forEach((key, items) -> fields.put(key, new Node(key, line, items, speller)));
        return new Node(name, line, fields, speller);
    }

    private String name() {
        return reader.getLocalName().toLowerCase(Locale.ROOT);
    }

    private int line() {
        return reader.getLocation().getLineNumber();
    }
}

package io.jccl.internal.plan.parse;

import java.util.List;
import java.util.Map;

/**
 * The ops that move data, as the format's table gives them. An operand's position says what it is: L is local, R remote
 * and G a switch group, in lower case if it is packets. A + after the last means one or more of that kind.
 *
 * @param paired whether source j goes to target j. Otherwise the sum of the sources goes to every target.
 */
record DataOp(String sources, String targets, boolean paired, List<String> channelTypes) {
    private static final List<String> NONE = List.of();
    private static final List<String> MEMORY = List.of("memory");
    private static final List<String> PORT = List.of("port");
    private static final List<String> EITHER = List.of("memory", "port");

    static final Map<String, DataOp> BY_NAME = Map.ofEntries(
            Map.entry("copy", new DataOp("L", "L", false, NONE)),
            Map.entry("put", new DataOp("L+", "R+", true, EITHER)),
            Map.entry("pws", new DataOp("L+", "R+", true, PORT)),
            Map.entry("pwsf", new DataOp("L+", "R+", true, PORT)),
            Map.entry("get", new DataOp("R+", "L+", true, MEMORY)),
            Map.entry("re", new DataOp("LL+", "L", false, NONE)),
            Map.entry("res", new DataOp("LL+", "LR+", false, MEMORY)),
            Map.entry("rre", new DataOp("LR+", "L", false, MEMORY)),
            Map.entry("rres", new DataOp("LR+", "LR+", false, MEMORY)),
            Map.entry("cpkt", new DataOp("L", "l", false, NONE)),
            Map.entry("upkt", new DataOp("l", "L", false, NONE)),
            Map.entry("ppkt", new DataOp("L+", "r+", true, EITHER)),
            Map.entry("rppkt", new DataOp("l", "r+", false, EITHER)),
            Map.entry("repkt", new DataOp("Ll+", "L", false, NONE)),
            Map.entry("respkt", new DataOp("Ll+", "Lr+", false, MEMORY)),
            Map.entry("recpkt", new DataOp("Ll+", "Ll", false, NONE)),
            Map.entry("recspkt", new DataOp("Ll+", "Llr+", false, MEMORY)),
            Map.entry("glres", new DataOp("G", "G", false, NONE)),
            Map.entry("gstore", new DataOp("L", "G", false, NONE)),
            Map.entry("gstorepkt", new DataOp("l", "g", false, NONE)));

    /** Returns the pattern's letter for each operand of a list. Refuses a list of the wrong length. */
    static String lettersFor(String pattern, Node list) {
        String fixed = pattern.replace("+", "");
        int count = list.items().size();
        if (count < fixed.length() || (count > fixed.length() && !pattern.endsWith("+"))) {
            throw list.fault("has " + count + " operands, but this op takes " + fixed.length()
                    + (pattern.endsWith("+") ? " or more" : ""));
        }
        return fixed + fixed.substring(fixed.length() - 1).repeat(count - fixed.length());
    }
}

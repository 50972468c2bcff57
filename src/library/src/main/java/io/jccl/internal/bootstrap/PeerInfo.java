package io.jccl.internal.bootstrap;

import io.jccl.api.JcclException;
import io.jccl.api.MismatchException;
import io.jccl.internal.connection.shm.SharedHeap;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.TuningInputs;
import io.jccl.internal.watchdog.Ranks;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a rank tells all the others at init.
 *
 * @param agreed its values of the settings that ranks must share, in the table's order
 */
record PeerInfo(String host, Cores cores, SharedHeap.Handle heap, long startMicros, List<String> agreed) {
    private static final List<Setting> AGREED = agreedSettings();
    private static final int MAX_UTF8_BYTES_PER_CHAR = 3;

    static PeerInfo ofThisRank(Settings settings, TuningInputs tuningInputs, int ranks, long startMicros) {
        SharedHeap heap = ranks > 1 && settings.isOn(Setting.SHM) ? SharedHeap.ofThisProcess() : null;
        List<String> agreed = new ArrayList<>();
        for (Setting setting : AGREED) {
            agreed.add(tuningInputs.agreedValue(setting, settings));
        }
        return new PeerInfo(
                settings.isDefault(Setting.HOST) ? Cores.hostName() : settings.text(Setting.HOST),
                Cores.ofThisProcess(),
                heap == null ? SharedHeap.Handle.NONE : heap.handle(),
                startMicros,
                agreed);
    }

    /** Throws unless all ranks have the same settings where they must. */
    static void checkAgreement(List<PeerInfo> infos) {
        boolean alike = true;
        for (PeerInfo info : infos) {
            alike &= info.agreed.equals(infos.getFirst().agreed);
        }
        List<Setting> settings = alike ? List.of() : AGREED;
        for (int i = 0; i < settings.size(); i++) {
            SortedMap<Integer, String> said = new TreeMap<>();
            for (int rank = 0; rank < infos.size(); rank++) {
                said.put(rank, infos.get(rank).agreed.get(i));
            }
            if (new HashSet<>(said.values()).size() > 1) {
                String key = settings.get(i).key();
                said.replaceAll((rank, value) -> "set " + key + "=" + (value.isEmpty() ? "nothing" : value));
                throw new MismatchException("ranks disagree on the setting " + key + ": " + Ranks.group(said)
                        + ". Give it the same value on every rank");
            }
        }
    }

    byte[] toBytes() {
        List<String> texts = new ArrayList<>(List.of(host, cores.machine(), heap.name()));
        List<Double> quotas = new ArrayList<>();
        for (Map.Entry<String, Double> quota : cores.quotas().entrySet()) {
            texts.add(quota.getKey());
            quotas.add(quota.getValue());
        }
        texts.addAll(agreed);
        byte[] allowed = cores.allowed().toByteArray();
        int maxBytes = 2 * Long.BYTES + 4 * Integer.BYTES + allowed.length + quotas.size() * Double.BYTES;
        for (String text : texts) {
            maxBytes += Integer.BYTES + MAX_UTF8_BYTES_PER_CHAR * text.length();
        }
        ByteBuffer out = ByteBuffer.allocate(maxBytes);
        out.putLong(startMicros).putLong(heap.pid()).putInt(heap.descriptor());
        out.putInt(cores.usable()).putInt(allowed.length).put(allowed);
        out.putInt(quotas.size());
        for (double cpus : quotas) {
            out.putLong(Double.doubleToRawLongBits(cpus));
        }
        for (String text : texts) {
            Handshake.putText(out, text);
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    /** Whether two ranks have said the same in all but when they started, as ranks that are threads do. */
    static boolean areAlike(byte[] one, byte[] other) {
        return Arrays.equals(one, Long.BYTES, one.length, other, Long.BYTES, other.length);
    }

    static PeerInfo fromBytes(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        long startMicros = in.getLong();
        long pid = in.getLong();
        int descriptor = in.getInt();
        int usable = in.getInt();
        byte[] allowed = new byte[in.getInt()];
        in.get(allowed);
        double[] cpus = new double[in.getInt()];
        for (int i = 0; i < cpus.length; i++) {
            cpus[i] = Double.longBitsToDouble(in.getLong());
        }
        String host = Handshake.getText(in);
        String machine = Handshake.getText(in);
        SharedHeap.Handle heap = new SharedHeap.Handle(pid, descriptor, Handshake.getText(in));
        Map<String, Double> quotas = new HashMap<>();
        for (double ofGroup : cpus) {
            quotas.put(Handshake.getText(in), ofGroup);
        }
        Cores cores = new Cores(machine, BitSet.valueOf(allowed), usable, quotas);
        List<String> agreed = new ArrayList<>();
        while (in.hasRemaining()) {
            agreed.add(Handshake.getText(in));
        }
        if (agreed.size() != AGREED.size()) {
            throw new JcclException("a rank runs another build of jccl; give all the same jar");
        }
        return new PeerInfo(host, cores, heap, startMicros, agreed);
    }

    private static List<Setting> agreedSettings() {
        List<Setting> agreed = new ArrayList<>();
        for (Setting setting : Setting.values()) {
            if (setting.isAgreed()) {
                agreed.add(setting);
            }
        }
        return agreed;
    }
}

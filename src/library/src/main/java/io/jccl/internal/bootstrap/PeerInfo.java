package io.jccl.internal.bootstrap;

import io.jccl.api.JcclException;
import io.jccl.api.MismatchException;
import io.jccl.internal.connection.shm.SharedHeap;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.TuningInputs;
import io.jccl.internal.watchdog.Ranks;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a rank tells all the others at init.
 *
 * @param agreed its values of the settings that ranks must share, in the table's order
 */
record PeerInfo(String host, Cores cores, SharedHeap.Handle heap, long startMicros, List<String> agreed) {
    private static final List<Setting> AGREED = agreedSettings();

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
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeLong(startMicros);
            out.writeUTF(host);
            out.writeUTF(cores.machine());
            out.writeUTF(HexFormat.of().formatHex(cores.allowed().toByteArray()));
            out.writeInt(cores.usable());
            out.writeLong(heap.pid());
            out.writeInt(heap.descriptor());
            out.writeUTF(heap.name());

            for (String value : agreed) {
                out.writeUTF(value);
            }
        } catch (IOException tooLong) {
            throw new IllegalArgumentException("a setting's value is over 65535 bytes; shorten it", tooLong);
        }
        return bytes.toByteArray();
    }

    /** Whether two ranks have said the same in all but when they started, as ranks that are threads do. */
    static boolean areAlike(byte[] one, byte[] other) {
        return Arrays.equals(one, Long.BYTES, one.length, other, Long.BYTES, other.length);
    }

    static PeerInfo fromBytes(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            long startMicros = in.readLong();
            String host = in.readUTF();
            Cores cores = new Cores(in.readUTF(), BitSet.valueOf(HexFormat.of().parseHex(in.readUTF())), in.readInt());
            SharedHeap.Handle heap = new SharedHeap.Handle(in.readLong(), in.readInt(), in.readUTF());
            List<String> agreed = new ArrayList<>();
            while (agreed.size() < AGREED.size()) {
                agreed.add(in.readUTF());
            }
            return new PeerInfo(host, cores, heap, startMicros, agreed);
        } catch (IOException cutShort) {
            throw new JcclException("a rank runs another build of jccl; give all the same jar", cutShort);
        }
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

// An engine on syscomb's queue: it reads requests and produces outputs. schemas/README.md explains the rules.
//
//   mvn -q dependency:copy-dependencies
//   SYSCOMB_BOOTSTRAP=HOST:PORT java -cp 'target/dependency/*' Engine.java NAME

import static org.msgpack.value.ValueFactory.newMap;
import static org.msgpack.value.ValueFactory.newNil;
import static org.msgpack.value.ValueFactory.newString;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.value.Value;

public class Engine {
    /** Stands in for a translator. */
    static String translate(String source) {
        return source.toUpperCase(Locale.ROOT);
    }

    /** An output echoes its request's fields, so it is the request with three of them set. */
    static byte[] answer(String engine, byte[] request) throws IOException {
        Map<Value, Value> fields = new HashMap<>(MessagePack.newDefaultUnpacker(request).unpackValue().asMapValue().map());
        Value given = fields.getOrDefault(newString("source"), newNil()); // any optional field may be nil
        String source = given.isNilValue() ? "" : given.asStringValue().asString();
        fields.put(newString("type"), newString("output"));
        fields.put(newString("engine"), newString(engine));
        fields.put(newString("text"), newString(translate(source)));
        try (var packer = MessagePack.newDefaultBufferPacker()) {
            packer.packValue(newMap(fields));
            return packer.toByteArray();
        }
    }

    public static void main(String[] arguments) throws Exception {
        String engine = arguments[0];
        String bootstrap = System.getenv("SYSCOMB_BOOTSTRAP");
        String prefix = System.getenv().getOrDefault("SYSCOMB_PREFIX", "syscomb.");
        Map<String, Object> reading = Map.of(
                "bootstrap.servers", bootstrap,
                "group.id", prefix + "engine." + engine,
                "auto.offset.reset", "earliest",
                "enable.auto.commit", false);
        Map<String, Object> writing = Map.of("bootstrap.servers", bootstrap, "linger.ms", 0);

        try (var consumer = new KafkaConsumer<>(reading, new ByteArrayDeserializer(), new ByteArrayDeserializer());
                var producer = new KafkaProducer<>(writing, new ByteArraySerializer(), new ByteArraySerializer())) {
            consumer.subscribe(List.of(prefix + "requests"));
            while (true) {
                List<Future<?>> sent = new ArrayList<>();
                for (var request : consumer.poll(Duration.ofSeconds(1))) {
                    try {
                        // The request's key is its id. With that key, Java's default partitioner is the right one.
                        byte[] output = answer(engine, request.value());
                        sent.add(producer.send(
                                new ProducerRecord<>(prefix + "inbox", null, request.key(), output, request.headers())));
                    } catch (MessagePackException malformed) {
                        System.err.println("skipped the malformed request at offset " + request.offset());
                    }
                }
                for (Future<?> delivery : sent) {
                    delivery.get();
                }
                consumer.commitSync(); // only once the outputs are safe
            }
        }
    }
}

package org.qferry.local.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;

/**
 * Makes up a value of any type of the model, so that a type added later is tested without being
 * listed.
 */
final class AnyValue {
  private static final int DEEPEST_LIST = 7;

  private final Random random;

  AnyValue(long seed) {
    this.random = new Random(seed);
  }

  <T> T of(Class<T> type) {
    return type.cast(make(type, 0));
  }

  private Object make(Type type, int depth) {
    Class<?> raw =
        (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    Type[] arguments =
        type instanceof ParameterizedType generic ? generic.getActualTypeArguments() : new Type[0];
    int size = depth > DEEPEST_LIST ? 0 : random.nextInt(3);
    if (raw == List.class) {
      return Stream.generate(() -> make(arguments[0], depth + 1)).limit(size).toList();
    } else if (raw == Set.class) {
      return Stream.generate(() -> make(arguments[0], depth + 1))
          .limit(size)
          .collect(Collectors.toSet());
    } else if (raw == Map.class) {
      return Stream.generate(() -> make(arguments[0], depth + 1))
          .limit(size)
          .distinct()
          .collect(Collectors.toMap(key -> key, key -> make(arguments[1], depth + 1)));
    } else if (raw == Optional.class) {
      return size == 0 ? Optional.empty() : Optional.of(make(arguments[0], depth + 1));
    } else if (raw == Settings.class) {
      return settings(arguments[0], depth);
    } else if (raw.isEnum()) {
      return oneOf(raw.getEnumConstants());
    } else if (raw.isSealed()) {
      return make(oneOf(raw.getPermittedSubclasses()), depth + 1);
    }
    return raw.isRecord() ? record(raw, depth) : plain(raw);
  }

  private Object plain(Class<?> type) {
    int small = random.nextInt(100);
    return switch (type.getSimpleName()) {
      case "int", "Integer" -> small;
      case "long", "Long" -> (long) small << random.nextInt(50);
      case "double", "Double" -> small / 7.0;
      case "boolean", "Boolean" -> random.nextBoolean();
      case "String" ->
          oneOf(new String[] {"", "a", "two words", "\"\\\n", "\u00e9\u2013\ud83d\ude80"});
      case "Bytes" -> Bytes.of(new byte[] {(byte) small, (byte) -small, 0});
      case "OptionalInt" -> random.nextBoolean() ? OptionalInt.of(small) : OptionalInt.empty();
      case "OptionalLong" -> random.nextBoolean() ? OptionalLong.of(small) : OptionalLong.empty();
      case "Duration" -> Duration.ofSeconds(small * 4000L, small);
      case "Instant" -> Instant.ofEpochSecond(1_800_000_000L + small, small * 1001L);
      default -> throw new AssertionError("the store has never been tried with " + type);
    };
  }

  private Object record(Class<?> type, int depth) {
    RecordComponent[] components = type.getRecordComponents();
    while (true) {
      try {
        Constructor<?> constructor =
            type.getDeclaredConstructor(
                Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        return constructor.newInstance(
            Stream.of(components)
                .map(component -> make(component.getGenericType(), depth + 1))
                .toArray());
      } catch (InvocationTargetException e) {
        // A range that runs backwards, or the like: draw again.
        assertThat(e.getCause()).isInstanceOf(IllegalArgumentException.class);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(type.toString(), e);
      }
    }
  }

  @SuppressWarnings("unchecked")
  private Settings<Object> settings(Type owner, int depth) {
    Settings<Object> settings = Settings.none();
    for (Class<?> holder :
        owner == Reservation.class ? List.of(Reservation.class) : JobRequest.KEY_HOLDERS) {
      for (Field field : holder.getFields()) {
        if (field.getType() == Key.class
            && field.getGenericType() instanceof ParameterizedType key
            && key.getActualTypeArguments()[0] == owner
            && random.nextInt(3) == 0) {
          try {
            settings =
                settings.with(
                    (Key<Object, Object>) field.get(null),
                    make(key.getActualTypeArguments()[1], depth + 1),
                    of(Origin.class));
          } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
          }
        }
      }
    }
    return settings;
  }

  private <T> T oneOf(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }
}

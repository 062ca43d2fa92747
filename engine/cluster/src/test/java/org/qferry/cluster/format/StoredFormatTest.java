package org.qferry.cluster.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.model.JobId;

class StoredFormatTest {
  record Parcel(long weight, Optional<String> label, List<JobId> ids) {}

  private static StoredFormat listing(String members) {
    return new StoredFormat("Parcel cluster.format.StoredFormatTest$Parcel " + members);
  }

  @Test
  void storedNamesAreTheListsAndNotJavas() throws IOException {
    StoredFormat format = listing("grams=weight label ids");
    Parcel parcel = new Parcel(5, Optional.empty(), List.of(JobId.of(7, 2)));

    String text = format.write(Parcel.class, parcel);

    assertThat(text).isEqualTo("{\"grams\":5,\"label\":null,\"ids\":[{\"number\":7,\"index\":2}]}");
    assertThat(format.read(Parcel.class, text)).isEqualTo(parcel);
  }

  @Test
  void olderValuesGetWhatTheListSays() throws IOException {
    assertThat(
            listing("weight label?\"plain\" ids?[] -colour")
                .read(Parcel.class, "{\"weight\":5,\"colour\":1}"))
        .isEqualTo(new Parcel(5, Optional.of("plain"), List.of()));
  }

  @Test
  void aComponentThatIsNotListedIsAnError() {
    assertThatThrownBy(() -> listing("weight ids").describe(Parcel.class))
        .hasMessageContaining("label");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"weight":5,"ids":[]}                              | lacks the field label
          {"weight":5,"label":null,"ids":[],"more":1}        | unknown field more
          {"weight":null,"label":null,"ids":[]}              | wrong kind stands for long
          {"weight":"5","label":null,"ids":[]}               | wrong kind stands for long
          {"weight":5,"label":null,"ids":[null]}             | wrong kind stands for JobId
          {"weight":5,"label":null,"ids":[]} and more        | Unrecognized token
          null                                               | wrong kind stands for Parcel
          """)
  void nothingIsGuessed(String text, String cause) {
    assertThatThrownBy(() -> listing("weight label ids").read(Parcel.class, text))
        .isInstanceOf(JsonProcessingException.class)
        .hasMessageContaining(cause);
  }
}

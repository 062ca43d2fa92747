package org.qferry.model.request.value;

import java.util.Optional;

/** Some GPUs, of one model if {@code type} is given. */
public record GpuRequest(int count, Per per, Optional<String> type) {}

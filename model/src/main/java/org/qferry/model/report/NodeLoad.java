package org.qferry.model.report;

import java.util.Optional;
import java.util.OptionalDouble;
import org.qferry.model.quantity.Memory;

/**
 * What a node last reported. What it has not is absent.
 *
 * @param average of the processes that run or wait to
 */
public record NodeLoad(int cpus, OptionalDouble average, Optional<Memory> freeMemory) {}

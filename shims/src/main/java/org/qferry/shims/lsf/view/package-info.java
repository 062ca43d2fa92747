/**
 * What all of Openlava's commands start from: their options, the site and its jobs in Openlava's
 * terms, and its words for refusals.
 */
@NullMarked
package org.qferry.shims.lsf.view;

import org.jspecify.annotations.NullMarked;

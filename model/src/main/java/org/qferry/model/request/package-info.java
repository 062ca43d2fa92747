/** What a job asks for, in no dialect's terms: the request, and the keys that describe it. */
@NullMarked
package org.qferry.model.request;

import org.jspecify.annotations.NullMarked;

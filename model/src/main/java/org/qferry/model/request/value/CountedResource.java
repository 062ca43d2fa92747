package org.qferry.model.request.value;

/** Some of a resource that the site counts: on each node, or for the cluster as a whole. */
public record CountedResource(String name, long count, Per per) {}

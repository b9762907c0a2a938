package io.ghist.data;

/** What the numbers of a column stand for. */
public sealed interface Meaning permits Unit, Categories {}

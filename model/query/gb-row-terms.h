/* Writes the terms that name a row by its cells. */
#pragma once

#include "model/table/gb-table.h"

/* Between the text of a process or thread and its number among those with that text, from 1. */
#define GB_TWIN_MARK " #"

typedef struct
{
  const GbColumn *column;
  gint64 cell;
  const char *comparison; /* the operator */
  char *value;            /* the cell, as a query writes it */
} GbRowTerm;

/* An empty list of GbRowTerms, which owns their values. */
GArray *gb_row_terms_new (void);
/* Rewrites the terms so that they keep the same rows of @trace when symbols load, and do not match another
 * process or thread with the same text. */
void gb_row_terms_pin (GArray *terms, GbTrace *trace, const GbTable *table);
/* Joined by AND. */
void gb_row_terms_append (GString *out, const GArray *terms);

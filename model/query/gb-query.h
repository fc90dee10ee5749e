/* WPA's query language, parsed and bound to a table's columns:
 *
 *   query  = and { "OR" and }
 *   and    = unary { ["AND"] unary }
 *   unary  = "NOT" unary | "(" query ")" | column ":" [operator] value
 *
 * A parsed query is immutable, and any thread may use it. */
#pragma once

#include "model/base/gb-pattern.h"
#include "model/base/gb-quantity.h"
#include "model/table/gb-table.h"

/* In a query about group rows: the name of the key column at whose level the row sits. */
#define GB_QUERY_SERIES_NAME "Series Name"
/* There, between the name of a column and its number among the keys of that column. */
#define GB_QUERY_KEY_MARK " #"

typedef enum
{
  GB_OPERATOR_EQUALS,
  GB_OPERATOR_LESS,
  GB_OPERATOR_LESS_OR_EQUAL,
  GB_OPERATOR_GREATER,
  GB_OPERATOR_GREATER_OR_EQUAL,
  GB_OPERATOR_BETWEEN,
  GB_OPERATOR_STARTS_WITH,
  GB_OPERATOR_ENDS_WITH,
  GB_OPERATOR_CONTAINS,
  GB_OPERATOR_PATTERN, /* a regular expression, wildcards or a word */
} GbOperator;

typedef enum
{
  GB_QUERY_TERM,
  GB_QUERY_AND,
  GB_QUERY_OR,
  GB_QUERY_NOT
} GbQueryKind;

/* Bytes of the query's text. */
typedef struct
{
  gsize start;
  gsize end;
} GbQuerySpan;

typedef struct
{
  GbQueryKind kind;
  GbQuerySpan span;
  gboolean is_in_parentheses;
  GPtrArray *operands;

  /* A term. It has neither a column nor is_series_name if the table lacks its column. */
  const GbColumn *column;
  gboolean is_series_name;
  guint key_number; /* of "[Stack #1]": which of several keys of that column, from 1; else 0 */
  GbOperator operator;
  gboolean negated;
  char *value;
  GbPattern *pattern;
  gboolean is_numeric;
  GbQuantity bounds[2];
} GbQuery;

typedef enum
{
  GB_QUERY_ABOUT_ROWS,
  GB_QUERY_ABOUT_GROUPS,
} GbQueryTarget;

typedef struct
{
  const GbTable *table;
  GbQueryTarget target;
  /* If set, the names of columns that the table lacks are added here, and their terms are left out. */
  GPtrArray *missing_columns;
  /* If set, it is asked for the names that the table does not have, and may give NULL. */
  const GbColumn *(*find_column) (const GbTable *table, const char *name, gconstpointer finder_data);
  gconstpointer finder_data;
  /* Where the fault is, after a failure. */
  GbQuerySpan fault;
} GbQueryContext;

GbQuery *gb_query_parse (const char *text, GbQueryContext *context, GError **error);
void gb_query_free (GbQuery *query);

/* FALSE if all of its terms name columns that the table lacks. */
gboolean gb_query_has_terms (const GbQuery *query);
/* Fails if one of its regular expressions has given up. @query may be NULL. */
gboolean gb_query_check (const GbQuery *query, GError **error);

/* What the operator :~ makes of @value; NULL if that is too long. */
GbPattern *gb_query_compile_wildcards (const char *value);

/* Appends `[column]:<operator>"value"`. */
void gb_query_append_term (GString *out, const char *column, const char *operator, const char * value);
/* The text with ^ marks under @fault on a second line, for a terminal. */
char *gb_query_point_at (const char *text, GbQuerySpan fault);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbQuery, gb_query_free)

/* Queries to start from. */
#pragma once

typedef struct
{
  const char *title; /* to be translated; NULL after the last */
  const char *sql;
} GbSqlExample;

extern const GbSqlExample gb_sql_examples[];

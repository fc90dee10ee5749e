/* The rows of a scope, summed by one or two keys, the largest first. Columns are given by name. */
#pragma once

#include "model/analysis/findings/gb-scan.h"

typedef struct
{
  gint64 key; /* each is a cell, and may be empty */
  gint64 subkey;
  gint64 total;
  gint64 count; /* of the rows that have an amount */
  gint64 least;
  gint64 most;
  GbRange most_at; /* when the largest amount was */
  GbRange extent;  /* of all the amounts, within the scope's range */
} GbRank;

typedef struct
{
  GArray *ranks;
  GbRank all;
} GbRanking;

/* Either key may be NULL. */
GbRanking *gb_ranking_new (GbRuleRun *run, const GbScope *scope, const char *key, const char *subkey,
                           const char *amount);
/* Keeps only the first @most ranks. */
GbRanking *gb_ranking_new_top (GbRuleRun *run, const GbScope *scope, const char *key, const char *subkey,
                               const char *amount, guint most);
void gb_ranking_free (GbRanking *ranking);

/* Past the last, a rank with empty keys and no amount. */
GbRank gb_ranking_get (const GbRanking *ranking, guint place);

/* The first of the ranking by @key; with NULL, the totals. */
GbRank gb_rank_first (GbRuleRun *run, const GbScope *scope, const char *key, const char *amount);

static inline guint64
gb_rank_identify (gint64 key, gint64 subkey)
{
  return gb_id_pair (key != GB_NULL ? (guint32) key + 1 : 0, subkey != GB_NULL ? (guint32) subkey + 1 : 0);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbRanking, gb_ranking_free)

/* The forms of `report`. Each takes GbDigests. */
#pragma once

#include "app/cli/report/gb-digest.h"

/* What a flat file has a row for. */
typedef enum
{
  GB_DIGEST_FINDINGS,
  GB_DIGEST_TRACES,
  GB_DIGEST_PROCESSES,
  GB_DIGEST_STACKS,
  GB_DIGEST_WAITS,
  GB_N_DIGEST_PARTS
} GbDigestPart;

/* As scripts name them; NULL-terminated. */
extern const char *const gb_digest_part_names[];

void gb_digests_write_text (GString *out, const GPtrArray *digests);
void gb_digests_write_html (GString *out, const GPtrArray *digests);
void gb_digests_write_json (GString *out, const GPtrArray *digests);
void gb_digests_write_flat (GString *out, const GPtrArray *digests, GbDigestPart part, gboolean is_csv);

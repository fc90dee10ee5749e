/* Shows the rows that a finding measured. */
#pragma once

#include "model/findings/gb-findings.h"
#include "model/view/gb-workspace.h"

/* Built in, even if the user has a preset of that name: that might hide the rows. */
GbPreset *gb_proof_make_preset (const GbProof *proof, const GbLibrary *library);

/* Its range, with a margin if that changes no number. */
GbRange gb_proof_get_view_range (const GbProof *proof);

/* Makes current a tab with the proofs of @finding, which must have some: the one from last time, unless the
 * user has changed it. */
GbAnalysis *gb_proof_open (GbWorkspace *workspace, const GbFinding *finding);

/* A leak's filter spells out a stack, which symbols rename. This gives the tabs that gb_proof_open() made the
 * filters of @findings, unless the user has changed them. */
void gb_proof_renew_tabs (GbWorkspace *workspace, const GbFindings *findings);

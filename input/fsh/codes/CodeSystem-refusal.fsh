// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: RefusalCodes
Id: refusal
Title: "Refusal"
Description: "Why a Review host did not do what an operation asked."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/refusal"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/refusal"
* ^content = #complete
* ^count = 22
* #bad-request "Bad request" "The body cannot be read, or a parameter is missing, repeated, of the wrong type or not one of its values."
* #unauthenticated "Not signed in" "There is no token, or it is not active."
* #token-expired "Token expired" "The token has expired. A host that cannot tell this says unauthenticated."
* #forbidden "Forbidden" "The Store does not let the caller read or write something that this call needs."
* #not-a-person "Not a person" "Only a person decides, and the token names none."
* #own-proposal "Own proposal" "The caller is an author, or an editor where someone else is demanded, and may not approve."
* #not-qualified "Not qualified" "The caller lacks a qualification that is demanded."
* #not-found "Not found" "The Store has no such Task, or it is not the review of a stored proposal."
* #wrong-state "Wrong state" "The Task's state does not allow this, or someone else moved the Task first."
* #expired "Expired" "The Task is expired, or its expiry has passed, so it cannot be approved."
* #stale-view "Stale view" "The proposal, a target or the grounds changed after the view. A target is checked up to the commit, and the rest up to step 5. Plan again."
* #duplicate-review "Duplicate review" "The proposal has been applied or is running under another Task, or is in the queue with other content."
* #too-large "Too large" "The request is past the host's limit."
* #invalid-proposal "Invalid proposal" "The Bundle that was sent is not a valid proposal."
* #blocked "Blocked" "An entry is blocked, or a finding about the whole proposal or its Task is an error."
* #other-policy "Other policy" "The Task is under a policy, or demands a profile, that this host does not have."
* #unsupported "Unsupported" "It needs an option that this host lacks, or more than that option allows."
* #unsafe-store "Unsafe store" "The Store is not known to give a guarantee that this proposal needs."
* #store-rejected "Rejected by the Store" "The Store refused the changes or a record of the review as invalid."
* #throttled "Throttled" "The caller has sent too many requests."
* #store-unavailable "Store unavailable" "The Store could not be reached, or kept failing. Try again."
* #outcome-unknown "Outcome unknown" "The changes were sent, and may have been made. Do not enter them by hand. The Task will tell."

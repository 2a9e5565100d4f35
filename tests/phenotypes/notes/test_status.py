"""Each case gives the status of its mentions in text order: + present, - excluded, ? uncertain."""

import pytest

SIGNS = {"present": "+", "excluded": "-", "uncertain": "?"}

CUE_BEFORE = [
    ("No seizures.", "-"),
    ("NO Patent ductus arteriosus", "-"),
    ("There is no ataxia, tremor or nystagmus.", "---"),
    ("There was no ataxia, tremor, and nystagmus.", "---"),
    ("She denies headache, nausea, vomiting.", "---"),
    ("Negative for fever, cough and diarrhea.", "---"),
    ("He has neither scoliosis nor kyphosis.", "--"),
    ("He does not have seizures.", "-"),
    ("She has never had a seizure.", "-"),
    ("He hasn't had any seizures.", "-"),
    ("She is not hypotonic.", "-"),
    ("MRI did not show hydrocephalus.", "-"),
    ("The scan showed no evidence of cerebellar atrophy or hydrocephalus.", "--"),
    ("Hypotonia without ataxia.", "+-"),
    ("No history of recent or remote seizures.", "-"),
    ("No murmur, rubs, gallops or edema.", "--"),
    ("No seizures/tremor.", "--"),
    ("Denies: fever, cough", "--"),
    ("Negative for:\nfever, cough", "--"),
    ("Non-dysmorphic features.", "-"),
    ("We did not observe nystagmus.", "-"),
    ("He is not known to have epilepsy.", "-"),
    ("No dysmorphic features (e.g. hypertelorism).", "--"),
    ("No abnormal findings such as ptosis or strabismus.", "--"),
    ("No ptosis (see photograph) or strabismus.", "--"),
]
CUE_AFTER = [
    ("Malignant hyperthermia: patient history negative", "-"),
    ("Hydrocephalus was ruled out.", "-"),
    ("Hydrocephalus has been excluded by ultrasound.", "-"),
    ("Seizures: no", "-"),
    ("Seizures: none\nAtaxia: yes\nTremor: denied", "-+-"),
    ("Seizures: no, ataxia: yes", "-+"),
    ("Seizures - no", "-"),
    ("Seizures? No.", "-"),
    ("Seizures? Yes.", "+"),
    ("Seizures (-), ataxia (+)", "-+"),
    ("Nystagmus and tremor were absent.", "--"),
    ("Nystagmus, ptosis and tremor were not observed.", "---"),
    ("Clonus absent.", "-"),
    ("Scoliosis was not present at birth.", "-"),
    ("She is seizure-free.", "-"),
    ("He has ataxia, and tremor was absent.", "+-"),
    ("He has ataxia and absent speech.", "++"),
    ("Seizures: no improvement on valproate.", "+"),
    ("Seizures, negative EEG.", "+"),
    ("Testing for the cause of his ataxia was negative.", "+"),
    ("Genetic testing for epilepsy was negative.", "+"),
    ("The cause of the seizures is unknown.", "+"),
    ("Ataxia, likely genetic.", "+"),
    ("Ataxia likely due to medication.", "+"),
]
NORMAL = [
    ("The ears are not low set.", "-"),
    ("The nose is short but the ears are not low set.", "+-"),
    ("Normal muscle tone.", "-"),
    ("Hearing is normal.", "-"),
    ("Hearing is not normal.", "+"),
    ("Normal pressure hydrocephalus.", "+"),
    ("Normal hearing, myopia.", "-+"),
    ("No abnormality of the kidney.", "-"),
]
END_OF_SCOPE = [
    ("No seizures but marked ataxia.", "-+"),
    ("No seizures. Ataxia.", "-+"),
    ("No seizures; ataxia since infancy.", "-+"),
    ("No seizures\nAtaxia", "-+"),
    ("no seizures\nataxia", "-+"),
    ("No ptosis, mild scoliosis.", "-+"),
    ("Hypotonia, no seizures, ataxia and tremor.", "+-++"),
    ("He has no seizures and has ataxia.", "-+"),
    ("No fever, and the ears are low set.", "-+"),
    ("No findings other than scoliosis.", "+"),
    ("She has not only ataxia but also tremor.", "++"),
    ("There was no change in his seizures.", "+"),
    ("No medication has controlled the seizures.", "+"),
    ("He could not sit because of hypotonia.", "+"),
    ("He did not attend school and his seizures worsened.", "+"),
    ("He has no speech and seizures.", "++"),
    ("He is not toilet trained, hypotonic and ataxic.", "++"),
    ("Born without complications, hypotonia was noted on day two.", "+"),
    ("A boy with no relevant history presented with ataxia.", "+"),
    ("No known allergies and asthma is well controlled.", "-+"),
    ("Ataxia (no tremor) and dysarthria.", "+-+"),
    ("With no warning the seizures returned.", "+"),
    ("Lack of sleep triggers her seizures.", "+"),
    ("He has no seizures, only tremor.", "-+"),
    ("Patient no. 3 has ataxia.", "+"),
    ("No consanguinity, developmental delay, seizures.", "++"),
]
UNCERTAIN = [
    ("Possible seizures.", "?"),
    ("?seizures", "?"),
    ("Referred to rule out craniosynostosis.", "?"),
    ("Hearing loss is suspected.", "?"),
    ("Hydrocephalus cannot be ruled out.", "?"),
    ("Hydrocephalus could not be excluded.", "?"),
    ("We cannot rule out hydrocephalus.", "?"),
    ("She may have ataxia.", "?"),
    ("Concern for seizures or syncope.", "??"),
    ("Possible seizures, hypotonia and ataxia.", "?++"),
    ("The ears are possibly low set.", "?"),
    ("He is at risk of scoliosis.", "?"),
    ("Return if he develops fever.", "?"),
    ("No ptosis, scoliosis.", "-?"),
]
WRAPPED = [
    ("On examination today in the clinic there was no\r\nataxia, tremor or\r\nnystagmus.", "---"),
    ("The ultrasound scan that was done on the second day showed no definite\nhydrocephalus.", "-"),
    ("Hydrocephalus was ruled\nout.", "-"),
]


@pytest.mark.parametrize(("text", "expected"), CUE_BEFORE + CUE_AFTER + NORMAL + END_OF_SCOPE + UNCERTAIN + WRAPPED)
def test_status(extractor, text, expected):
    assert "".join(SIGNS[mention.status] for mention in extractor.find(text)) == expected


def test_nested_mentions_share_the_status_of_the_outer_one(extractor):
    mentions = extractor.find("Sensorineural hearing loss was ruled out.", nested=True)
    assert [mention.status for mention in mentions] == ["excluded", "excluded"]

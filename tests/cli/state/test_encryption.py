"""State and plan encryption. The scenarios in opentofu/ and each backend's tests compare it with
OpenTofu's, and test_state_crash.py kills it. KMS is a stand-in."""

import base64
import json
import os
import shutil

import pytest
from support.aws import is_signed_by
from support.encryption import (
    SECRET,
    UNENCRYPTED,
    contents,
    encrypt,
    fixed_key,
    leaks,
    method,
    target,
)
from support.project import ROOT, peer
from support.relay import Relay, json_reply
from support.running import GATED, at_the_gate, kill, let_through, listed

HOLDER = 'variable "secret" {}\nresource "terraform_data" "a" { input = var.secret }\n'
STATE = target("state")
WRONG = fixed_key(b"w" * 32)
JOURNAL = ".terraform.tfstate.journal"
HEADER = '{"magic":"OpenTofu-External-Key-Provider","version":1}'


@pytest.fixture
def project(project):
    project.env["TF_VAR_secret"] = SECRET
    project.write(HOLDER)
    return project


def local_backend(path):
    return f'terraform {{\n backend "local" {{ path = "{path}" }}\n}}\n'


def test_no_command_leaves_the_secret_in_a_file(project):
    rounds = 'resource "terraform_data" "b" { count = length(terraform_data.a.id) > 0 ? 1 : 0 }\n'
    encrypt(project).write(HOLDER + rounds)
    project.apply("-allow-deferral")
    project.plan("-out=saved", "-replace=terraform_data.b[0]")
    assert SECRET in project.run("show", "-json", "saved").out
    project.run("apply", "saved")
    project.run("state", "mv", "-state-out=other.tfstate", "terraform_data.b", "terraform_data.b")
    project.run("taint", "terraform_data.a")
    assert SECRET in project.run("show", "terraform.tfstate.backup").out
    pulled = project.run("state", "pull").out
    assert SECRET in pulled
    project.run("workspace", "new", "-state=terraform.tfstate", "seeded")
    project.run("state", "push", "-force", "-", input=pulled)
    assert listed(project) == ["terraform_data.a"]
    project.write(local_backend("other.tfstate"), "backend.tf")
    project.init("-force-copy")
    assert list(project.dir.glob(".terraform/overwritten.*")) and not leaks(project.dir)


@pytest.mark.parametrize("migrates", [False, True])
def test_the_backup_of_a_plain_state_is_encrypted(project, migrates):
    project.apply()
    assert "add a fallback block" in encrypt(project).apply(code=1).text
    encrypt(project, fixed_key(), UNENCRYPTED, target("state", "aes_gcm.main", "unencrypted.plain"))
    if migrates:
        project.write(local_backend("moved.tfstate"), "backend.tf")
        project.init("-force-copy")
    project.apply()
    assert not leaks(project.dir)
    assert SECRET in encrypt(project).run("show", "terraform.tfstate.backup").out


def test_a_wrong_key_changes_no_file(project):
    encrypt(project).write(HOLDER + GATED)
    project.plan("-out=saved")
    with at_the_gate(project, env={"TF_STATE_PERSIST_INTERVAL": "999"}) as apply:
        kill(apply)
    project.write(project.run("state", "pull").out, "pulled")
    shutil.copy(project.dir / "terraform.tfstate", project.dir / ".terraform.tfstate.pending")
    before = contents(encrypt(project, WRONG, STATE).dir)
    before.pop(".terraform.tfstate.lock.info")
    for command in (
        "apply -auto-approve",
        "apply saved",
        "destroy -auto-approve",
        "state push -force pulled",
        "state rm terraform_data.a",
        "state dismiss -journal",
        "show saved",
    ):
        assert "the key is wrong" in project.run(*command.split(), "-no-color", code=1).text
        assert contents(project.dir) == before, command
    assert "Recovered from an interrupted apply" in encrypt(project).plan().text
    assert "terraform_data.first" in listed(project)


def test_journal_of_version_2_is_recovered_and_needs_its_key(project):
    project.copy_from(ROOT / "tests/data/state/encrypted")
    (project.dir / "v2.journal").rename(project.dir / JOURNAL)
    sealed = (project.dir / "terraform.tfstate").read_text()
    plain = encrypt(project, method(), STATE).run("state", "pull").json() | {"resources": []}
    project.write(json.dumps(plain), "terraform.tfstate")
    (project.dir / "encryption.tf").unlink()
    said = project.plan(code=1).text
    assert "Journal does not fit" in said and "it is encrypted" in said
    project.write(sealed, "terraform.tfstate")
    assert "Recovered" in encrypt(project, method(), STATE).plan().text
    assert listed(project) == ["terraform_data.first", "terraform_data.gate"]


def test_a_journal_under_the_old_key_is_recovered_after_a_change_of_key(project):
    encrypt(project).write(HOLDER + GATED)
    with at_the_gate(project, env={"TF_STATE_PERSIST_INTERVAL": "999"}) as apply:
        kill(apply)
    encrypt(project, fixed_key(), method("new"), target("state", "aes_gcm.new", "aes_gcm.main"))
    assert "Recovered from an interrupted apply" in project.plan().text
    assert "terraform_data.first" in listed(project)


def test_a_state_that_cannot_be_stored_is_kept_encrypted(project):
    encrypt(project).write(HOLDER + GATED)
    with at_the_gate(project, env={"TF_STATE_PERSIST_INTERVAL": "999"}) as apply:
        (project.dir / "terraform.tfstate").unlink()
        assert "errored.tfstate" in let_through(project, apply, code=1)
    assert not leaks(project.dir)
    (project.dir / JOURNAL).unlink()
    assert "holds other objects" in project.plan().text
    assert "never stored cannot be decrypted" in encrypt(project, WRONG, STATE).plan().text
    encrypt(project).run("state", "push", "errored.tfstate")
    project.plan("-detailed-exitcode")


def test_objects_that_a_test_leaves_are_kept_encrypted(project):
    stubborn = 'provisioner "local-exec" {\n when = destroy\n command = "false"\n}\n'
    project.write(
        HOLDER.replace("{ input = var.secret }", "{\ninput = var.secret\n" + stubborn + "}")
    )
    encrypt(project, method(passphrase="${var.p}"), STATE).write('variable "p" {}', "p.tf")
    project.write('variables { p = "known only to the test" }\nrun "r" {}', "a.tftest.hcl")
    assert "errored_test.tfstate" in project.run("test", "-no-color", code=1).text
    assert (
        not leaks(project.dir)
        and SECRET
        in project.run("show", "-var=p=known only to the test", "errored_test.tfstate").out
    )


def test_a_plain_plan_is_refused_only_where_plans_have_a_method(project):
    project.plan("-out=plain")
    encrypt(project, fixed_key(), target("plan"))
    assert "is not encrypted" in project.run("apply", "-no-color", "plain", code=1).text
    encrypt(project).run("apply", "plain")
    encrypt(project, fixed_key(), UNENCRYPTED, STATE, target("plan", "unencrypted.plain"))
    project.plan("-out=chosen")
    assert leaks(project.dir) == ["chosen", "plain"]


def test_a_passphrase_is_asked_for_once_and_the_environment_may_be_json(project):
    project.write('variable "p" { ephemeral = true }', "p.tf")
    settings = {"passphrase": "${var.p}", "iterations": 200000, "hash_function": "sha256"}
    project.env["TF_ENCRYPTION"] = json.dumps(
        {
            "key_provider": {"pbkdf2": {"k": settings}},
            "method": {"aes_gcm": {"m": {"keys": "key_provider.pbkdf2.k"}}},
            "state": {"method": "method.aes_gcm.m"},
        }
    )
    assert "needs var.p" in project.plan(code=1).text
    project.run("apply", input="a passphrase that is typed\nyes\n")
    assert SECRET in project.run("show", "-var=p=a passphrase that is typed").out
    assert not leaks(project.dir)


def program(answer):
    script = json.dumps(f"cat >/dev/null; echo '{HEADER}'; {answer}")
    return f"""key_provider "external" "k" {{ command = ["sh", "-c", {script}] }}
        method "aes_gcm" "main" {{ keys = key_provider.external.k }}\n{STATE}"""


def pbkdf2(arguments):
    return f"""key_provider "pbkdf2" "k" {{ {arguments} }}
        method "aes_gcm" "main" {{ keys = key_provider.pbkdf2.k }}\n{STATE}"""


def test_what_could_not_be_written_or_read_again_fails_the_plan(project):
    long = 'passphrase = "hunter2 hunter2 hunter2"'
    other = """echo '{"keys":{"encryption_key":"aHVudGVyMg==","decryption_key":"Yg=="}}'"""
    for text, said in [
        (pbkdf2('passphrase = "hunter2"'), "at least 16 characters"),
        (pbkdf2(""), 'either a "passphrase" or a "chain"'),
        (pbkdf2("chain = key_provider.pbkdf2.k"), "does not end"),
        (pbkdf2(f"\n{long}\niterations = 5\n"), '"iterations" must be'),
        (pbkdf2(f'\n{long}\nhash_function = "sha1"\n'), '"hash_function" must be'),
        (pbkdf2(f"\n{long}\nrounds = 1\n"), 'no argument named "rounds"'),
        (pbkdf2("passphrase = terraform_data.a.id"), "can use only literals"),
        (fixed_key(b"k" * 20) + STATE, "16, 24 or 32 bytes"),
        (program("echo no vault >&2; exit 3"), "exited with 3: no vault"),
        (program("echo hunter2"), "not JSON"),
        (program(other), "answers with another key"),
        (STATE, "must name a declared method"),
        ("state { enforced = true }", "Its encryption is enforced"),
        (
            UNENCRYPTED + "state {\nenforced = true\nmethod = method.unencrypted.plain\n}",
            "forbidden",
        ),
        (fixed_key() + STATE + STATE, "state is already declared"),
        ('key_provider "openbao" "k" {}', 'Unsupported feature: the key provider "openbao"'),
    ]:
        result = encrypt(project, text).plan(code=1)
        assert said in result.text and "hunter2" not in result.text, text
        assert not (project.dir / "terraform.tfstate").exists()


def test_the_environment_cannot_lift_enforced(project):
    encrypt(project, "state { enforced = true }")
    lifted = UNENCRYPTED + "state {\nenforced = false\nmethod = method.unencrypted.plain\n}"
    for engine in (project.engine, peer("TOFU")):
        said = project.apply(env={"TF_ENCRYPTION": lifted}, engine=engine, code=1).text
        assert "Unencrypted method is forbidden" in said


class Kms:
    def __init__(self):
        self.keys, self.denied = {}, set()

    def __call__(self, request):
        action, body = request.headers["X-Amz-Target"].split(".")[1], json.loads(request.body)
        signed = is_signed_by(request, "secret") or "tuff" not in request.headers["User-Agent"]
        if action in self.denied or not signed or body["KeyId"] != "alias/state":
            return json_reply({"__type": "AccessDeniedException", "message": "no"}, 400)
        blob, context = body.get("CiphertextBlob"), body.get("EncryptionContext")
        if action == "GenerateDataKey":
            assert body["KeySpec"] == "AES_256"
            blob, key = (base64.b64encode(os.urandom(32)).decode() for _ in range(2))
            self.keys[blob] = key, context
        if self.keys[blob][1] != context:
            return json_reply({"__type": "InvalidCiphertextException"}, 400)
        return json_reply({"Plaintext": self.keys[blob][0], "CiphertextBlob": blob})


def test_aws_kms_keys_are_shared_with_opentofu(project):
    block = """
        key_provider "aws_kms" "k" {
          kms_key_id = "alias/state"
          key_spec   = "AES_256"
          region     = "eu-west-1"
          access_key = "id"
          secret_key = "secret"
          skip_credentials_validation = true
          skip_requesting_account_id  = true
          endpoints { sts = "http://127.0.0.1:9" }
          #
        }
        method "aes_gcm" "main" { keys = key_provider.aws_kms.k }
    """
    with Relay(kms := Kms()) as relay:
        project.env["AWS_ENDPOINT_URL"] = relay.url
        encrypt(project, block, STATE).apply()
        assert len(relay.requests) == 1
        assert "1 changed" in project.apply("-var=secret=x", engine=peer("TOFU")).text
        assert "1 changed" in project.apply().text
        before = contents(project.dir)
        for kms.denied in ({"Decrypt"}, {"GenerateDataKey"}):
            said = project.destroy(code=1).text
            assert "AccessDeniedException" in said and "Destroying" not in said
            assert contents(project.dir) == before and not leaks(project.dir)
        kms.denied = set()
        encrypt(project, block.replace("#", 'encryption_context = { team = "a" }'), STATE)
        assert "InvalidCiphertextException" in project.plan(code=1).text


def test_a_child_modules_block_is_warned_of(project):
    encrypt(project)
    (project.dir / "m").mkdir()
    (project.dir / "encryption.tf").rename(project.dir / "m/encryption.tf")
    project.write('module "m" {\n source = "./m"\n}\nmodule "n" {\n source = "./m"\n}\n')
    project.init()
    assert project.plan("-json").out.count('"summary":"Encryption configuration ignored"') == 1

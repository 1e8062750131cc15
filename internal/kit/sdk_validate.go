package kit

import (
	"cmp"
	"context"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/kit/contract"
)

// validate answers the module's validators with the checks that a host applies.
func validate(question string, params jsondoc.Value) (any, error) {
	result := contract.ReadObject(params.Get("result"), question)
	switch question {
	case "identity":
		return nil, validateIdentity(params)
	case "capabilities":
		return validateCapabilities(params)
	case "descriptor":
		_, err := validateDescriptor(params)
		return nil, err
	case "instance":
		return nil, validateInstance(params)
	case "detection":
		found := contract.ReadDetection(result)
		return nil, cmp.Or(result.Err(), contract.CheckDetection(found))
	case "configuration":
		verdict := contract.ReadCompatibility(result)
		return nil, cmp.Or(result.Err(), contract.CheckCompatibility(verdict))
	case "launchPolicy":
		policy := contract.ReadLaunchPolicy(result)
		return nil, cmp.Or(result.Err(), contract.CheckPolicy(policy))
	case "launch":
		return nil, validateLaunch(result, params.Get("kind"))
	}
	return nil, adapter.Errorf(adapter.CodeInvalidInput, "", "the question %q is unknown", question)
}

// neverCreated is the factory of a descriptor that is only validated.
func neverCreated(context.Context, adapter.Config) (adapter.Adapter, error) {
	return nil, adapter.Errorf(adapter.CodeInvalidInput, "create", "was called on a descriptor that is only validated")
}

// define validates an id and capabilities, so that either can be checked alone.
func define(id string, capabilities adapter.Capabilities) (adapter.Descriptor, error) {
	return adapter.Define(adapter.Definition{ContractVersion: adapter.ContractVersion, ID: id, Capabilities: capabilities, Create: neverCreated})
}

func validateIdentity(params jsondoc.Value) error {
	object := contract.ReadObject(params, "")
	object.Require("id")
	descriptor, err := define(object.String("id"), adapter.Capabilities{OneShotLaunch: true})
	return cmp.Or(object.Err(), err, checkIdentity(descriptor, params))
}

func checkIdentity(descriptor adapter.Descriptor, params jsondoc.Value) error {
	options := contract.ReadObject(params, "")
	err := descriptor.CheckIdentity(options.Strings("registeredIds"), options.Bool("allowReserved"))
	return cmp.Or(options.Err(), err)
}

func validateCapabilities(params jsondoc.Value) (adapter.Capabilities, error) {
	object := contract.ReadObject(params.Get("capabilities"), "capabilities")
	capabilities := contract.ReadCapabilities(object)
	_, err := define("any", capabilities)
	return capabilities, cmp.Or(object.Err(), err)
}

// factoryOf returns create if the module says that the descriptor has a factory.
func factoryOf(descriptor jsondoc.Value, create adapter.Factory) adapter.Factory {
	if descriptor.Get("create").IsTrue() {
		return create
	}
	return nil
}

func validateDescriptor(params jsondoc.Value) (adapter.Descriptor, error) {
	value := params.Get("descriptor")
	descriptor, err := contract.ReadDescriptor(value, factoryOf(value, neverCreated))
	if err != nil {
		return descriptor, err
	}
	return descriptor, checkIdentity(descriptor, params)
}

func validateInstance(params jsondoc.Value) error {
	descriptor, err := validateDescriptor(params)
	if err != nil {
		return err
	}
	methods := contract.ReadObject(params, "").Strings("methods")
	if methods == nil {
		return adapter.Errorf(adapter.CodeInvalidConfig, "instance", "must be an object with the adapter's methods")
	}
	return contract.RequireMethods(descriptor.Capabilities(), methods)
}

func validateLaunch(result contract.Object, kind jsondoc.Value) error {
	session := kind.Str() == "persistent-session"
	if !session && kind.Str() != "one-shot" && kind.Kind() != jsondoc.Null {
		return adapter.Errorf(adapter.CodeInvalidConfig, "launch.kind", `must be "one-shot" or "persistent-session"`)
	}
	read := contract.ReadPlan
	if session {
		read = contract.ReadSessionPlan
	}
	plan := read(result)
	if err := result.Err(); err != nil {
		return err
	}
	// With no request to compare, only a fault of the plan's shape counts.
	failures, _ := adapter.ValidatePlan(plan, adapter.Expectation{Session: session})
	if len(failures) > 0 && failures[0].Code == adapter.CodeInvalidConfig {
		return failures[0]
	}
	return nil
}
